"""The easy level: rules of thumb, one unit at a time. It is the yardstick, so it stays as it is."""
