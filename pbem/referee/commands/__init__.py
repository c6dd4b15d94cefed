"""Mail commands that are not game orders."""
