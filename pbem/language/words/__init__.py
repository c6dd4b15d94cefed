"""Tags the words of a line, and tells prose from what may be an order."""
