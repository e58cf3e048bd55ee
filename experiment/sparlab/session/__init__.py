"""What a participant does next, and what is stored when they have done it."""
