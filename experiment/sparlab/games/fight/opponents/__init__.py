"""The built-in computer players: one search with several evaluations, and scripted ones."""
