"""How much better one prompt agrees with the same labels than another."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jurybox_core.steps import SIGNIFICANCE

DRAWS = 20_000


class Graded(NamedTuple):
    conversation: str
    truth: str
    present: str
    tuned: str


@dataclass(frozen=True)
class Change:
    low: float
    high: float
    confidence: float


def confidence_at(look: int) -> float:
    """95% at first. The chances of a false gain, 2.5%, 0.83%, 0.42% and so on, sum to 5% over all looks."""
    return 1 - 2 * SIGNIFICANCE / (look * (look + 1))


def change_in_macro_f1(graded: Sequence[Graded], look: int = 1) -> Change:
    """A paired Bayesian bootstrap over conversations. The labels must use at least two options.

    Each end allows for one more conversation that goes against it, on the rarest label, as the exact
    interval for a share does. Without that, three lucky labels would make a gain.
    """
    counts = Counter(each.truth for each in graded)
    options = sorted(counts, key=lambda option: (counts[option], option))
    by_conversation: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    for conversation, *labels in graded:
        by_conversation[conversation].append(tuple(labels))
    # Conversations with the same labels and votes share one draw, which is the sum of theirs.
    alike = sorted(Counter(tuple(sorted(each)) for each in by_conversation.values()).items())
    tables = np.array([sum(_table(options, *labels) for labels in each) for each, _ in alike])
    random = np.random.default_rng(0)
    drawn = np.tensordot(random.gamma([count for _, count in alike], size=(DRAWS, len(alike))), tables, 1)
    one_more = random.exponential(len(graded) / len(by_conversation), size=(DRAWS, 1, 1, 1))
    rare, common, tail = options[0], options[-1], (1 - confidence_at(look)) / 2
    low = np.quantile(_change(drawn + one_more * _table(options, rare, rare, common)), tail)
    high = np.quantile(_change(drawn + one_more * _table(options, rare, common, rare)), 1 - tail)
    return Change(float(low), float(high), confidence_at(look))


def _table(options: list[str], truth: str, *votes: str) -> np.ndarray:
    """For each prompt and option, the numerator and the denominator of F1."""
    return np.array(
        [
            [(2 * (truth == vote == option), (truth == option) + (vote == option)) for option in options]
            for vote in votes
        ]
    )


def _change(tables: np.ndarray) -> np.ndarray:
    macro_f1 = (tables[..., 0] / tables[..., 1]).mean(axis=-1)
    return np.asarray(macro_f1[:, 1] - macro_f1[:, 0])
