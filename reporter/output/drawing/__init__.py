"""Turning a chart into marks and letters, with matplotlib."""
