"""Structure: from the grids on each page to whole tables."""
