"""Turns an order as written into the exact counters, hexes and routes that the rules take."""
