"""Steers each run through its stages, gates the judges, and writes the report."""
