"""Whether a target retrieved a case's source, although it cuts and names its passages in its own way."""

import math
import re
from collections.abc import Collection, Iterable, Sequence, Set

from jurybox_core.rates import Rate

RETRIEVED, MISSED, UNKNOWN = FINDINGS = ("retrieved", "missed", "unknown")
WORDS_IN_A_SHINGLE = 4
LEAST_SHARE = 0.5
# Fewer shingles than this, such as a heading or a stock phrase, do not show that a passage is of the source.
LEAST_SHINGLES = 12
_Z = 1.959964


def shingles(words: Sequence[str]) -> frozenset[str]:
    """Each run of four neighbouring words, or the only shorter one."""
    starts = range(max(len(words) - WORDS_IN_A_SHINGLE + 1, 1)) if words else ()
    return frozenset(" ".join(words[at : at + WORDS_IN_A_SHINGLE]) for at in starts)


def overlaps(source: Set[str], passages: Collection[Set[str]]) -> bool:
    """Whether the passages together hold half of the source, or half of any one of them is of the source."""
    shared = [source & passage for passage in passages]
    return len(set().union(*shared)) >= max(LEAST_SHARE * len(source), 1) or any(
        len(common) >= max(LEAST_SHARE * len(passage), LEAST_SHINGLES)
        for common, passage in zip(shared, passages, strict=True)
    )


def names(source: str, passage_id: str) -> bool:
    """Whether the id is the source, or is of a passage in that document or section, in any folder."""
    within = rf"(?:^|[/\\]){re.escape(source.casefold())}(?:$|[#:?/]|, page \d| > | \(\d+\)$)"
    return bool(source and re.search(within, passage_id.casefold()))


def recall(retrieved: int, conversations: Iterable[int]) -> Rate | None:
    """The share retrieved, with a Wilson interval. `conversations` has the number of cases in each.

    Turns of one conversation are taken to succeed or fail together, so each counts as one case.
    """
    sizes = list(conversations)
    if not (cases := sum(sizes)):
        return None
    share, count = retrieved / cases, cases**2 / sum(size**2 for size in sizes)
    weight = _Z**2 / count
    centre = share + weight / 2
    spread = math.sqrt(weight * (share * (1 - share) + weight / 4))
    low, high = ((centre + side * spread) / (1 + weight) for side in (-1, 1))
    return Rate(share, min(max(low, 0), share), max(min(high, 1), share))
