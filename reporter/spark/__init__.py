"""Rows that live on Spark."""
