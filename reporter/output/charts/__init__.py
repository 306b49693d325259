"""Charts are described as data in `spec`, and `draw` turns that into matplotlib."""
