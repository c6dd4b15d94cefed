"""The daemon: its threads, its timed jobs and its log."""
