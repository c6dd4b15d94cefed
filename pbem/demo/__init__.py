"""A whole game between two computer players, by real mail on loopback."""
