"""Calls to models and other endpoints: pacing, retries, secrets, the cache and cost."""
