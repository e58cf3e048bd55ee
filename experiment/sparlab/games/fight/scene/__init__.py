"""What a fight looks like. It only reads the round: nothing here can change how one ends."""
