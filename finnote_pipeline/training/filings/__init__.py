"""True grids from filings in HTML, such as a 10-K."""
