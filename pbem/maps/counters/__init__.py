"""Units' counters, and how they are stacked in a hex."""
