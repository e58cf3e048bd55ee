"""Kai, the built-in character, in the folder format of FightingICE."""
