"""Layout: running heads, reading order, outline and identity."""
