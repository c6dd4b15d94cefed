"""What each side, or an observer, may know of the true state."""
