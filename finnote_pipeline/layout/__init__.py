"""Running heads, reading order and the outline."""
