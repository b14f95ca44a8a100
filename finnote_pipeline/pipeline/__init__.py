"""Runs the stages for each report and stores what they make. It knows nothing of Dagster."""
