"""From the grids on each page to whole tables."""
