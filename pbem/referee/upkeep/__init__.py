"""What keeps the referee itself sound: health, restoring, upgrades and the date."""
