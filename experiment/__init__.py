"""The platform: games, opponents, protocols, sessions and their store."""
