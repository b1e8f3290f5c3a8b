"""When failures are planted, and how many."""

ENOUGH_FAILURES = 10


def failures_lacking(failing: int) -> int:
    """How many more failing labels a rubric and locale need to show that a judge catches failures."""
    return max(0, ENOUGH_FAILURES - failing)
