"""The names of the built-in judges that call no model, and what a suite may say about them."""

import math
from enum import StrEnum


class Heuristic(StrEnum):
    """A rule that scores a response from its text. It passes when the score reaches the threshold."""

    CONTEXT_OVERLAP = "context_overlap"
    SENTENCE_SUPPORT = "sentence_support"
    PHRASE_OVERLAP = "phrase_overlap"
    QUESTION_OVERLAP = "question_overlap"
    REFERENCE_OVERLAP = "reference_overlap"
    KEY_WORD_OVERLAP = "key_word_overlap"
    REFERENCE_SIMILARITY = "reference_similarity"
    LENGTH = "length"
    BACKED_ACTIONS = "backed_actions"


NEEDS_REFERENCE = frozenset(
    {Heuristic.REFERENCE_OVERLAP, Heuristic.KEY_WORD_OVERLAP, Heuristic.REFERENCE_SIMILARITY}
)

DEFAULT_THRESHOLDS: dict[Heuristic, float] = {
    Heuristic.CONTEXT_OVERLAP: 0.8,
    Heuristic.SENTENCE_SUPPORT: 0.6,
    Heuristic.PHRASE_OVERLAP: 0.6,
    Heuristic.QUESTION_OVERLAP: 0.3,
    Heuristic.REFERENCE_OVERLAP: 0.5,
    Heuristic.KEY_WORD_OVERLAP: 0.4,
    Heuristic.REFERENCE_SIMILARITY: 0.5,
    Heuristic.LENGTH: 100,
    Heuristic.BACKED_ACTIONS: 1,
}


def threshold_mistake(heuristic: Heuristic, threshold: float) -> str | None:
    """Why this threshold makes no sense for this heuristic, or None if it does."""
    if heuristic is Heuristic.LENGTH:
        if math.isfinite(threshold) and threshold >= 1 and threshold == int(threshold):
            return None
        wanted = "a whole number of characters, 1 or more"
    elif 0 < threshold <= 1:
        return None
    else:
        wanted = "a share above 0 and at most 1"
    return (
        f"The threshold of {heuristic} is {wanted}, not {threshold:g}. "
        f"Leave it out to use {DEFAULT_THRESHOLDS[heuristic]:g}."
    )
