"""Spar: the one search, with playouts and a score of its own."""
