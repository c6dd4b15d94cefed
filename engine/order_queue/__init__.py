"""Keeps a side's written orders, checks them, and reads them out as their decisions come."""
