"""When a run has an answer that can be trusted."""

MOST_UNDECIDED_PERCENT = 5


def too_many_undecided(undecided: int, cases: int) -> bool:
    return 100 * undecided > MOST_UNDECIDED_PERCENT * cases
