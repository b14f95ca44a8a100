"""Second readings of the cells that no sum vouches for."""
