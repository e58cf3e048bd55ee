"""FightingICE's logs, and the socket protocol of its Python AIs."""
