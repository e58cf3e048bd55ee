"""The picture of the monster field. It only reads the crossing."""
