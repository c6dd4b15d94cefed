"""The way out: drawing the letters in the outbox, sending them, and meeting failures."""
