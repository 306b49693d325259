"""Checking a report against its files. It writes nothing, and the report is not trusted to say what to do."""
