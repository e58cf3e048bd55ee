"""The rules of FightingICE 4.5 in HP-limited mode."""
