"""What people do outside a game: joining, offering games, and watching them."""
