"""The typed model that the stages pass to each other."""
