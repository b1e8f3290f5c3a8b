"""Checking all that is submitted for a run, before anything is stored."""
