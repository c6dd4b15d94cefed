"""Help for a player, worked out on a state that `sight.assume` built from his view."""
