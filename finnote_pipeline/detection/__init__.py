"""Detection: find the grids on each page."""
