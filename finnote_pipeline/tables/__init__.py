"""The grids on each page, ruled, borderless or pinned by a template, and the whole tables that they make."""
