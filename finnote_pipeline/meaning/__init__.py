"""What a table's numbers mean: its rows and columns, and each fact's unit, period and scope."""
