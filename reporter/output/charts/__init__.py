"""What each chart shows, as data. `drawing` turns that into a picture."""
