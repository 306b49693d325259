"""From files and frames to aligned rows: formats, which column is what, and the joins."""
