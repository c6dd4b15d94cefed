"""The arithmetic of time limits. Nothing here reads the time: it is passed in."""
