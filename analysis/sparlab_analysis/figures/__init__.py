"""The report's figures. Each module draws on a Matplotlib figure, and `canvas` turns that into SVG and PDF."""
