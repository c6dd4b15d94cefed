"""Pictures of the game, drawn from one side's view."""
