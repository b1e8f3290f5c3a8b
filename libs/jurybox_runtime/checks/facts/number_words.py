"""Finds a number that is written in words."""

import re
from contextlib import suppress
from functools import cache, lru_cache

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from jurybox_runtime.checks.facts.fact import Fact, Kind
from jurybox_runtime.checks.text import folded, whole_word_pattern

_CHINESE_NUMERAL = re.compile("[零一二两三四五六七八九十百千万]")
_ENGLISH_UNITS = "one|two|three|four|five|six|seven|eight|nine"
# Twenty is not in "twenty-five" or "twenty thousand", and nor is five.
_NUMBER_GOES_ON = re.compile(rf"(?<=ty)[ -](?:{_ENGLISH_UNITS})\b|[ -](?:hundred|thousand|[mb]illion)")
_NUMBER_BEGAN = re.compile(r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty[ -]\Z")


def is_spelt_out(fact: Fact, text: str, language: str) -> bool:
    """Whether a `folded` text has this whole number in words, in the language or in English."""
    if fact.kind is not Kind.NUMBER:
        return False
    numbers = [int(key) for key in fact.needs if key.isdigit() and len(key) <= 10]
    words = (word for number in numbers for each in {language, "en"} for word in _spellings(number, each))
    return any(
        _stands_alone(match)
        for word in words
        if word in text
        for match in whole_word_pattern(word).finditer(text)
    )


def _stands_alone(match: re.Match[str]) -> bool:
    text, (start, end) = match.string, match.span()
    before = text[max(start - 8, 0) : start]
    return not (
        _NUMBER_GOES_ON.match(text, end)
        or _NUMBER_BEGAN.search(before)
        or _CHINESE_NUMERAL.search(before[-1:] + text[end : end + 1])
    )


@lru_cache(maxsize=1024)
def _spellings(number: int, language: str) -> set[str]:
    words: set[str] = set()
    if engine := _engine(language):
        for purpose in FormatPurpose.CARDINAL, FormatPurpose.ORDINAL:
            with suppress(RbnfError, ValueError):  # Some languages have no rules for ordinals.
                words.update(engine.format_number(number, purpose).text_by_ruleset.values())
    return {folded(word) for word in words if word}


@cache
def _engine(language: str) -> RbnfEngine | None:
    try:
        return RbnfEngine.for_language("no" if language == "nb" else language)
    except ValueError:
        return None
