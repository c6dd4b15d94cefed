"""Exporting games from the database to archives, and importing them."""
