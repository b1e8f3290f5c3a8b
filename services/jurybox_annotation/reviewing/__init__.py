"""Handing items to reviewers, and taking in what they say."""
