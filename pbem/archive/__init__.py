"""Games as self-contained files: the format, and writing, reading and verifying it."""
