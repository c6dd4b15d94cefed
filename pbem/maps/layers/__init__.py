"""What is drawn over the map and the counters: moves, fights, markers and names."""
