"""Answer a question by picking cells from the warehouse. No figure is ever made up."""
