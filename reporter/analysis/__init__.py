"""From summaries to the `Comparison`: metric tables, curves, calibration, segments and findings."""
