"""The way in: storing a mail, finding out who sent it, and answering it."""
