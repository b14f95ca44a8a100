"""The period of each cell, from every heading above and beside it."""
