"""What a report is told of a study's conduct, games and method."""
