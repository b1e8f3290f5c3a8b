"""Judges that call no model: each computes a score from the text and compares it with a threshold.

They compare wording, not meaning, so they miss a dropped "not" and fault a good paraphrase. The gate
tests them on the labels like any other judge. All of them take time linear in the text.
"""

import math
import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

from jurybox.knowledge.words import FUNCTION_WORDS, plain, runs, stem
from jurybox.phrases import shortened
from jurybox.suite.heuristics import DEFAULT_THRESHOLDS, Heuristic
from jurybox_core.actions import Call, claimed_actions
from jurybox_core.scripts import pairs
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.tool_calls import steps_of


@dataclass(frozen=True)
class Finding:
    """A heuristic's verdict, with a reason that gives the figure and the words at fault."""

    passed: bool
    reason: str
    score: float


def apply_heuristic(heuristic: Heuristic, record: Record, threshold: float | None) -> Finding | None:
    """Judge the record's response. None means that there are no words to compare, which is no verdict."""
    needed = DEFAULT_THRESHOLDS[heuristic] if threshold is None else threshold
    return _RULES[heuristic](record, needed)


def _context_overlap(record: Record, needed: float) -> Finding | None:
    context = _content_words(_context(record))
    if not context:
        return None
    words = _content_words(_response(record))
    return _overlap(words, context, needed, "of the response's words are in the context")


def _sentence_support(record: Record, needed: float) -> Finding | None:
    context = _content_words(_context(record))
    sentences = ((text, dict(words)) for text, words in _sentences(_response(record)))
    # "Happy to help!" is too short to be a claim, so it counts only when nothing longer was said.
    weakest = min(
        ((text, words) for text, words in sentences if words),
        key=lambda sentence: (len(sentence[1]) < _WORDS_IN_A_CLAIM, _share(sentence[1], context)),
        default=None,
    )
    if not context or weakest is None:
        return None
    text, words = weakest
    measured = f"of the words of the least supported sentence, {_quoted(text, 120)}, are in the context"
    return _overlap(words, context, needed, measured)


def _phrase_overlap(record: Record, needed: float) -> Finding | None:
    context = _phrases(_context(record))
    if not context:
        return None
    phrases = _phrases(_response(record))
    return _overlap(phrases, context, needed, "of the response's two-word phrases are in the context")


def _question_overlap(record: Record, needed: float) -> Finding | None:
    question, response = _content_words(record.input), _content_words(_response(record))
    return _overlap(question, response, needed, "of the question's words are in the response")


def _reference_overlap(record: Record, needed: float) -> Finding | None:
    reference, response = _content_words(record.reference), _content_words(_response(record))
    return _overlap(reference, response, needed, "of the reference answer's words are in the response")


def _key_word_overlap(record: Record, needed: float) -> Finding | None:
    """Like reference overlap, but a response earns nothing by repeating the question."""
    reference, question = _content_words(record.reference), _content_words(record.input)
    key_words = {stem: word for stem, word in reference.items() if stem not in question} or reference
    measured = "of the words that the reference answer adds to the question are in the response"
    return _overlap(key_words, _content_words(_response(record)), needed, measured)


def _reference_similarity(record: Record, needed: float) -> Finding | None:
    """The Dice coefficient of the two texts' fragments, which sees inside compound words."""
    reference_words, response_words = _content_words(record.reference), _content_words(_response(record))
    if not reference_words:
        return None
    reference, response = _fragments(reference_words), _fragments(response_words)
    similarity = 2 * len(reference & response) / (len(reference) + len(response))
    missing = [word for stem, word in reference_words.items() if stem not in response_words]
    return _finding(similarity, needed, "of the spelling is shared with the reference answer", missing)


def _length(record: Record, needed: float) -> Finding:
    """Takes length for quality. It is here as a baseline that a real judge should beat."""
    length = len(record.response.strip())
    return Finding(
        length >= needed, f"The response has {length:,} characters; {needed:,.0f} are needed.", length
    )


def _backed_actions(record: Record, needed: float) -> Finding:
    calls = [*(turn.tool_calls for turn in record.history), record.tool_calls]
    claims = list(
        claimed_actions(record.response, [[Call(c.name, c.result) for c in each] for each in calls])
    )
    unbacked = [(claim, fault) for claim, fault in claims if fault]
    if not unbacked:
        reason = "A tool call backs each action that is claimed." if claims else "No action is claimed."
        return Finding(True, reason, 1)
    score, (claim, fault) = 1 - len(unbacked) / len(claims), unbacked[0]
    return Finding(score >= needed, f"The response says {_quoted(claim, 160)}, but {fault}.", score)


_RULES: Mapping[Heuristic, Callable[[Record, float], Finding | None]] = {
    Heuristic.CONTEXT_OVERLAP: _context_overlap,
    Heuristic.SENTENCE_SUPPORT: _sentence_support,
    Heuristic.PHRASE_OVERLAP: _phrase_overlap,
    Heuristic.QUESTION_OVERLAP: _question_overlap,
    Heuristic.REFERENCE_OVERLAP: _reference_overlap,
    Heuristic.KEY_WORD_OVERLAP: _key_word_overlap,
    Heuristic.REFERENCE_SIMILARITY: _reference_similarity,
    Heuristic.LENGTH: _length,
    Heuristic.BACKED_ACTIONS: _backed_actions,
}

_LONGEST_REMEMBERED = 64
_WORDS_IN_A_CLAIM = 3
_WORDS_IN_A_REASON = 6
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s|[\n。！？।؟]")
_CITATION = re.compile(r"\[[^\[\]\s]{1,80}\]")


def _context(record: Record) -> str:
    """What the application had to go on: its passages, and whatever its tools returned."""
    return "\n".join([*(p.text for p in record.context), *(s.call.result for s in steps_of(record))])


def _response(record: Record) -> str:
    """The response without markers such as [2] or [leave-1], which claim nothing."""
    return _CITATION.sub(" ", record.response)


def _share(wanted: Mapping[str, str], found: Container[str]) -> float:
    return sum(stem in found for stem in wanted) / len(wanted)


def _overlap(
    wanted: Mapping[str, str], found: Container[str], needed: float, measured: str
) -> Finding | None:
    if not wanted:
        return None
    missing = [word for stem, word in wanted.items() if stem not in found]
    return _finding((len(wanted) - len(missing)) / len(wanted), needed, measured, missing)


def _finding(score: float, needed: float, measured: str, missing: list[str]) -> Finding:
    # Rounded down, so that a near miss never reads "80%; 80% is needed".
    reason = f"{math.floor(round(score * 100, 6))}% {measured}; {needed * 100:g}% is needed."
    if missing:
        shown = ", ".join(_quoted(word, 40) for word in missing[:_WORDS_IN_A_REASON])
        more = len(missing) - _WORDS_IN_A_REASON
        reason += f" Not found: {shown} and {more:,} more." if more > 0 else f" Not found: {shown}."
    return Finding(score >= needed, reason, score)


def _quoted(text: str, most: int) -> str:
    return f"“{shortened(text.strip(), most)}”"


# A case's judges vote one after another, on the same few texts.
@lru_cache(maxsize=8)
def _sentences(text: str) -> list[tuple[str, list[tuple[str, str]]]]:
    return [(sentence, _words(sentence)) for sentence in _SENTENCE_END.split(text)]


def _words(text: str) -> list[tuple[str, str]]:
    """The stem and the spelling of each content word, in order."""
    words: list[tuple[str, str]] = []
    for unspaced, word in runs(text):
        if unspaced:
            words += ((pair, pair) for pair in pairs(unspaced))
        elif (found := _stem(word) if len(word) > _LONGEST_REMEMBERED else _remembered(word)) is not None:
            words.append((found, word))
    return words


def _stem(word: str) -> str | None:
    """None for a word that carries no content. A number or a code is only ever itself."""
    if not word.isalpha() and any(character.isdigit() for character in word):
        return word.casefold()
    return stem(plain(word)) if len(word) > 2 and word.lower() not in FUNCTION_WORDS else None


_remembered = lru_cache(maxsize=50_000)(_stem)


@lru_cache(maxsize=4)
def _content_words(text: str) -> dict[str, str]:
    """Each distinct stem, with one of its spellings to show in a reason."""
    return dict(chain.from_iterable(words for _, words in _sentences(text)))


@lru_cache(maxsize=4)
def _phrases(text: str) -> dict[str, str]:
    """Neighbouring content words. A phrase never spans sentences, since quoting may reorder them."""
    return {
        f"{first_stem} {second_stem}": first + second[1:]
        if _overlapping(first, second)
        else f"{first} {second}"
        for _, words in _sentences(text)
        for (first_stem, first), (second_stem, second) in pairwise(words)
    }


def _overlapping(first: str, second: str) -> bool:
    """Whether these are two pairs of characters cut from one run of unspaced writing."""
    return len(first) == 2 and first.isalpha() and first[1] == second[0]


def _fragments(words: Mapping[str, str]) -> set[str]:
    """Every run of three characters in these words, counting the space at either end."""
    padded = [f" {plain(word)} " for word in words.values()]
    return {word[start : start + 3] for word in padded for start in range(len(word) - 2)}
