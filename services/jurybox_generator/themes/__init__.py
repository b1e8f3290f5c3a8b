"""What to fix first: a run's failures, grouped into themes."""
