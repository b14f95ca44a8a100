"""Training data and training for the table model. Nothing here runs during an ingest."""
