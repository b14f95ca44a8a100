"""The unit of each cell, from the cell itself out to the report's general rule."""
