"""Finding items and comparing runs."""
