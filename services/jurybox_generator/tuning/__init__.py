"""Rewriting a judge's instructions from its mistakes, and grading them on labels that they never saw."""
