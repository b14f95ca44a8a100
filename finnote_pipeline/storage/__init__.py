"""The home, the store, each report's record, and the warehouse."""
