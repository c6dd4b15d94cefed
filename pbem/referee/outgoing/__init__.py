"""Outgoing mail: rendering the letters in the outbox, sending them, and handling failures."""
