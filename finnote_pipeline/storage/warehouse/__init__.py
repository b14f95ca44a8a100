"""The warehouse: each report's Parquet record, and the DuckDB file that is published from the records."""
