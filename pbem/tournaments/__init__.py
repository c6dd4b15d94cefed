"""Pairing, results, standings and ratings, with no database, mail or clock."""
