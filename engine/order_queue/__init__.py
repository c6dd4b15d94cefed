"""Keeps a side's written orders, checks them, and takes answers from them as decisions come."""
