"""What a release has beyond its runs."""
