"""Chapters 21 to 30. The Standard rules call on these modules at a few named points."""
