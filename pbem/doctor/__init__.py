"""`pbem doctor`: trying a host's set-up before players depend on it."""
