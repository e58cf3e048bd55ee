"""The monster field of Kim and Kim (2015): a player crosses a top-down field, past monsters with state machines."""
