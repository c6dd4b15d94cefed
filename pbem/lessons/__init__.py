"""A scenario's lessons: which one a report teaches, and with what lines."""
