"""Archives as static pages: an index, a page for each tournament, a replay of each game."""
