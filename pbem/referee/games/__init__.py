"""A game in the database: starting it, playing on, its clocks and terms, and ending it."""
