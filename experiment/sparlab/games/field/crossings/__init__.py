"""The paper's experiment, with a scripted player."""
