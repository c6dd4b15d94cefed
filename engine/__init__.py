"""The board game Air & Armor: pure and deterministic, with no I/O, clock or mail."""
