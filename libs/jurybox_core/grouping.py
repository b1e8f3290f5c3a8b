"""Grouping failures by their words, choosing typical ones, and counting a group from a sample."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

FEWEST_IN_A_GROUP = 3
MOST_GROUPS = 5


class Estimate(NamedTuple):
    value: int
    low: int
    high: int


def by_shared_words(texts: Sequence[Sequence[str]]) -> list[tuple[list[str], list[int]]]:
    """Groups of texts, by index, each with the words that all of its texts have. No text is in two.

    The commonest word takes its texts, and so on among the rest. A word that is alone in a group's texts
    is a coincidence more often than a cause, so it takes only those that also have its commonest companion.
    """
    left = {index: set(words) for index, words in enumerate(texts)}
    groups: list[tuple[list[str], list[int]]] = []
    tried: set[str] = set()
    while len(groups) < MOST_GROUPS and (word := _commonest(list(left.values()), tried)):
        tried.add(word)
        having = {index: words for index, words in left.items() if word in words}
        if companion := _commonest(list(having.values()), {word}):
            members = [index for index, words in having.items() if companion in words]
            shared = set.intersection(*(left.pop(index) for index in members))
            groups.append(([each for each in dict.fromkeys(texts[members[0]]) if each in shared], members))
    return groups


def most_typical_first(texts: Sequence[Set[str]]) -> list[int]:
    """Indices, by the mean number of other texts that have each of a text's words."""
    holders = Counter(word for words in texts for word in words)
    typicality = [sum(holders[word] - 1 for word in words) / max(len(words), 1) for words in texts]
    return sorted(range(len(texts)), key=lambda index: -typicality[index])


def estimate(found: int, read: int, total: int) -> Estimate:
    """How many of `total` are in a group that has `found` of the `read` that were drawn at random.

    The interval is Clopper and Pearson's at 95%, cut to what the sample leaves possible.
    """
    if read == total:
        return Estimate(found, found, found)
    from scipy.stats import binomtest

    low, high = binomtest(found, read).proportion_ci()
    return Estimate(
        round(found / read * total),
        max(int(low * total), found),
        min(-int(-high * total // 1), total - (read - found)),
    )


def _commonest(texts: Sequence[Set[str]], besides: Set[str]) -> str:
    counts = Counter(word for words in texts for word in words if word not in besides)
    word = min(counts, key=lambda each: (-counts[each], each), default="")
    return word if counts[word] >= FEWEST_IN_A_GROUP else ""
