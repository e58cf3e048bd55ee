"""Walking one participant through the steps of one session."""
