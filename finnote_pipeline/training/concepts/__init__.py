"""Training of the model of concepts."""
