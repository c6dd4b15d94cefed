"""Removing a person from the database, and leaving his games whole."""
