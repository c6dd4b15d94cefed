"""The play-by-email referee."""
