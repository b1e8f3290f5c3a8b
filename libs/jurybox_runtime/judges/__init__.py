"""Judges and their replies. The judge-runner asks them for runs, and the gateway for Score."""

# How long a judge's test holds, and its cached votes with it.
TEST_LIFETIME_SECONDS = 30 * 24 * 3600
