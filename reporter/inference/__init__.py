"""Intervals, paired tests and the verdict."""
