"""Moderators and their acts, and take-backs. All of it runs in the lane of its game."""
