"""Tables with a column of text: CSV, TSV, Parquet and JSON lines."""
