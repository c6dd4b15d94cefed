"""Answers for a player who is not asked: by his standing orders, or else by the defaults."""
