"""Simulated participants, and matches between computer players."""
