"""Drawing a `Comparison` in each format. Nothing here computes a statistic."""
