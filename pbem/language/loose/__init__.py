"""Reads orders as people write them, taking their meaning from the position."""
