"""Each kind of file or frame as a `LocalTable`."""
