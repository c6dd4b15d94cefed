"""Help for a player, worked out on a state that `assume` built from his view."""
