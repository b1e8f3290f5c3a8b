"""Draws each run's random sample, and stores people's labels."""
