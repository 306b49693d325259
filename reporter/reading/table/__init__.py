"""A table of cells, on this machine or on Spark, and what can be asked of its columns."""
