"""What a game implements, and what it may use. Nothing here knows a study, a window or a particular game."""
