"""Turns the text of the data files into a scenario, or says what is wrong with them."""
