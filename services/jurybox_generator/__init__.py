"""Writes personas, cases, planted failures and judge prompts, and keeps each golden set."""
