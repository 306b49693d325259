"""`reporter app`: a local page over the Python API, for one person on their own machine."""
