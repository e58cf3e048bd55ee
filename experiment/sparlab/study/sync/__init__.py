"""Exchanging data between stations, through a hub."""
