"""The computer players: a briefing in, order text out."""
