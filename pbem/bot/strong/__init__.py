"""The strong player, `bot`: it puts a price in victory points on every hex, attack and strike."""
