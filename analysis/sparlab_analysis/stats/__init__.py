"""Tests and estimates on plain arrays."""
