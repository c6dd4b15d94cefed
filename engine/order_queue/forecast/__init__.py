"""The forecast that `check` shows. Nothing here decides whether a mail is accepted."""
