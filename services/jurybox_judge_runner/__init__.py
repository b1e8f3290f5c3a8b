"""Asks judges for their votes."""
