"""Restoring a backup, and catching up from the mailbox. `restore.py` runs the other parts."""
