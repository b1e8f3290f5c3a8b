"""How several opinions become one label, among judges and among reviewers."""

from collections.abc import Collection, Sequence


def majority(votes: Collection[str | None]) -> str | None:
    """The label of more than half of all voters. A silent voter (None) still counts towards the whole."""
    cast = list(votes)
    return next((vote for vote in cast if vote is not None and 2 * cast.count(vote) > len(cast)), None)


def human_truth(labels: Collection[str], adjudicated: str | None = None) -> str | None:
    """The adjudicated label, or else the reviewers' strict majority. A tie is unresolved."""
    return adjudicated or majority(labels)


def votes_to_ask(votes: Sequence[str | None], panel_size: int) -> int:
    """How many more jurors to ask at once, given the votes so far.

    It is the fewest that could complete a majority, and 0 once one exists or none can.
    """
    leading = max((votes.count(vote) for vote in votes if vote is not None), default=0)
    missing = panel_size // 2 + 1 - leading
    return missing if 0 < missing <= panel_size - len(votes) else 0
