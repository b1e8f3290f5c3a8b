"""Comparing a release's runs, and its report and record."""
