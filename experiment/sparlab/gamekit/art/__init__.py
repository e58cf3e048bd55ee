"""Pictures that any game's scene may use: figures, gauges, sparks, scenery and keys."""
