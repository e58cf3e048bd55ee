"""The rules of the monster field."""
