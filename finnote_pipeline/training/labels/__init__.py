"""Training of the model of labels."""
