"""The protocol file: what happens in a study."""
