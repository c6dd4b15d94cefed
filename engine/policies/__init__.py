"""What answers for a player who is not asked: his standing orders, then the defaults."""
