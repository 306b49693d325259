"""The sample predictions, which the page offers."""
