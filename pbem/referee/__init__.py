"""The referee: games and seats, and what each mail does to them."""
