"""Judges that call no model: each computes a score from the text and compares it with a threshold.

They compare wording, not meaning, so they miss a dropped "not" and fault a good paraphrase. The gate
tests them on the labels like any other judge. All of them take time linear in the text.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from jurybox.suite.heuristics import DEFAULT_THRESHOLDS, Heuristic
from jurybox_proto.record_pb2 import Record


@dataclass(frozen=True)
class Finding:
    """A heuristic's verdict, with a reason that gives the figure and the words at fault."""

    passed: bool
    reason: str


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
    sentences = ((text, _content_words(text)) for text in _SENTENCE_END.split(_response(record)))
    # "Happy to help!" is too short to be a claim, so it counts only when nothing longer was said.
    weakest = min(
        ((text, words) for text, words in sentences if words),
        key=lambda sentence: (len(sentence[1]) < _WORDS_IN_A_CLAIM, _share(sentence[1], context)),
        default=None,
    )
    if not context or weakest is None:
        return None
    text, words = weakest
    measured = f"of the words of the least supported sentence, “{_shortened(text, 120)}”, are in the context"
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
    return Finding(length >= needed, f"The response has {length:,} characters; {needed:,.0f} are needed.")


_RULES: Mapping[Heuristic, Callable[[Record, float], Finding | None]] = {
    Heuristic.CONTEXT_OVERLAP: _context_overlap,
    Heuristic.SENTENCE_SUPPORT: _sentence_support,
    Heuristic.PHRASE_OVERLAP: _phrase_overlap,
    Heuristic.QUESTION_OVERLAP: _question_overlap,
    Heuristic.REFERENCE_OVERLAP: _reference_overlap,
    Heuristic.KEY_WORD_OVERLAP: _key_word_overlap,
    Heuristic.REFERENCE_SIMILARITY: _reference_similarity,
    Heuristic.LENGTH: _length,
}

_WORDS_IN_A_CLAIM = 3
_WORDS_IN_A_REASON = 6
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s|[\n。！？।؟]")
_CITATION = re.compile(r"\[[^\[\]\s]{1,80}\]")


def _context(record: Record) -> str:
    """What the application had to go on: its passages, and whatever its tools returned."""
    return "\n".join([*(p.text for p in record.context), *(call.result for call in record.tool_calls)])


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
    return _finding(_share(wanted, found), needed, measured, missing)


def _finding(score: float, needed: float, measured: str, missing: list[str]) -> Finding:
    # Rounded down, so that a near miss never reads "80%; 80% is needed".
    reason = f"{math.floor(round(score * 100, 6))}% {measured}; {needed * 100:g}% is needed."
    if missing:
        shown = ", ".join(f"“{_shortened(word, 40)}”" for word in missing[:_WORDS_IN_A_REASON])
        more = len(missing) - _WORDS_IN_A_REASON
        reason += f" Not found: {shown} and {more:,} more." if more > 0 else f" Not found: {shown}."
    return Finding(score >= needed, reason)


def _shortened(text: str, width: int) -> str:
    text = text.strip()
    return text if len(text) <= width else text[: width - 1] + "…"


# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words, and Hangul joins particles to
# them. As in search engines, each pair of neighbouring characters stands in for a word.
_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
# \w leaves out combining marks, which are part of a word in Indic, Arabic and Hebrew writing.
_MARKS = "".join(c for c in map(chr, range(0x300, 0xE00)) if unicodedata.category(c).startswith("M"))
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_MARKS}])+)")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
# Letters that Latin, Greek and Cyrillic inflections are mostly made of.
_ENDINGS = "aeiouyns" + "αεηιουωνσ" + "аеиоуыэюя"
# In other languages only the shortest words are left out, which makes scores a little higher.
_FUNCTION_WORDS = frozenset(
    """
    about also and any are been but can could did does for from get had has have her his how into its many
    may much our she should than that the their them then there these they this was were what when where
    which who why will with would yes you your
    aber als auch auf aus bei beim bin bis das dass dein deine deinem deinen deiner dem den der des dich die
    dir ein eine einem einen einer eines für gibt habe haben hast hat ich ihr ihre ist kann kannst mein
    meine meinem meinen meiner mich mir mit oder sich sie sind und uns viel viele vom von wann welche wenn
    wer werden wie wir wird zum zur
    από για είναι ένα ένας και μια μου που πώς σας σου στα στη στην στις στο στον την της τις τον του τους των
    """.split()  # noqa: SIM905
)


def _words(text: str) -> Iterator[tuple[str, str]]:
    """The stem and the spelling of each content word, in order."""
    for match in _TOKEN.finditer(_normalized("NFKC", text)):
        unspaced, word = match.groups()
        if unspaced:
            pairs = (unspaced[start : start + 2] for start in range(max(len(unspaced) - 1, 1)))
            yield from ((pair, pair) for pair in pairs)
        elif not word.isalpha() and any(character.isdigit() for character in word):
            yield word.casefold(), word
        elif len(word) > 2 and word.lower() not in _FUNCTION_WORDS:
            plain = _plain(word)
            yield plain[:3] + plain[3:5].rstrip(_ENDINGS), word


def _plain(word: str) -> str:
    folded = word.casefold()
    return folded if folded.isascii() else _normalized("NFD", folded).translate(_ACCENTS)


def _normalized(form: Literal["NFKC", "NFD"], text: str) -> str:
    """In pieces, because normalising is quadratic in the length of a run of combining marks."""
    return "".join(unicodedata.normalize(form, text[at : at + 256]) for at in range(0, len(text), 256))


def _content_words(text: str) -> dict[str, str]:
    """Each distinct stem, with one of its spellings to show in a reason."""
    return dict(_words(text))


def _phrases(text: str) -> dict[str, str]:
    """Neighbouring content words. A phrase never spans sentences, since quoting may reorder them."""
    return {
        f"{first_stem} {second_stem}": first + second[1:]
        if _overlapping(first, second)
        else f"{first} {second}"
        for sentence in _SENTENCE_END.split(text)
        for (first_stem, first), (second_stem, second) in pairwise(_words(sentence))
    }


def _overlapping(first: str, second: str) -> bool:
    """Whether these are two pairs of characters cut from one run of unspaced writing."""
    return len(first) == 2 and first.isalpha() and first[1] == second[0]


def _fragments(words: Mapping[str, str]) -> set[str]:
    """Every run of three characters in these words, counting the space at either end."""
    padded = [f" {_plain(word)} " for word in words.values()]
    return {word[start : start + 3] for word in padded for start in range(len(word) - 2)}
