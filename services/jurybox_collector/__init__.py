"""Asks the target for its responses, and runs the hard checks on them."""
