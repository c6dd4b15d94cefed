"""The parts of a restore, which `restore.py` runs."""
