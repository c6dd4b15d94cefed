"""The usual level: it puts a price in victory points on every hex, attack and strike."""
