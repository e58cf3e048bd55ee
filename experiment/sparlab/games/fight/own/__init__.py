"""Opponents from a researcher's Python files. Each runs in a process of its own, so it cannot take a session down."""
