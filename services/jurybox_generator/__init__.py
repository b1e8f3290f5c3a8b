"""Writes personas, cases, planted failures and judge prompts."""
