"""How a locale writes numbers and dates, from the Unicode CLDR."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_decimal_symbol, get_group_symbol

# The context may be in any of these, as well as in the case's own language.
_COMMON_LANGUAGES = (
    *("ar", "bg", "cs", "da", "de", "de_AT", "el", "en", "en_GB", "es", "fi", "fr", "he", "hi", "hu"),
    *("id", "it", "nb", "nl", "pl", "pt", "ro", "ru", "sv", "tr", "uk"),
)
# Usual, but not among the CLDR's long forms.
_MORE_SCALES = {
    1_000: ("tsd", "тыс", "χιλ", "千"),
    10_000: ("万", "萬", "만"),
    100_000: ("lakh", "lakhs"),
    1_000_000: ("mio", "mln", "mn", "млн", "εκατ", "百万", "百萬"),
    10_000_000: ("crore", "crores", "千万", "千萬"),
    100_000_000: ("亿", "億", "억"),
    1_000_000_000: ("bn", "mrd", "mld", "млрд", "δισ"),
}


class Conventions(NamedTuple):
    language: str
    region: str | None
    # Each is None where the text may go either way.
    decimal_mark: str | None
    month_first: bool | None
    # If not, `3 100` may well be two numbers.
    groups_with_spaces: bool
    # By `word_key`. Own months are those of the locale and of English.
    own_months: Mapping[str, Set[int]]
    months: Mapping[str, Set[int]]
    full_month_names: Set[str]
    scales: Mapping[str, Set[int]]

    @property
    def is_english(self) -> bool:
        """Whether the text is known to be in English, as a context never is."""
        return self.language == "en" and self.decimal_mark is not None


@lru_cache(maxsize=256)
def conventions_of(tag: str, *, any_language: bool = False) -> Conventions:
    """`any_language` is for text that may be written in another language than the locale's."""
    known = _parsed(tag)
    own = (Locale("en"), Locale("en", "GB"), *filter(None, [known]))
    locales = (*own, *_common_locales())
    locale = known or own[0]
    is_certain = known is not None and not any_language
    # English without a region may be American or British.
    knows_order = is_certain and (locale.language != "en" or bool(locale.territory))
    return Conventions(
        language=locale.language if known else "und",
        region=_region(locale) if known else None,
        decimal_mark=get_decimal_symbol(locale) if is_certain else None,
        month_first=locale.date_formats["short"].pattern.startswith("M") if knows_order else None,
        groups_with_spaces=get_group_symbol(locale) != ",",
        own_months=_by_word(pair for each in own for pair in _month_names(each, "wide", "abbreviated")),
        months=_by_word(pair for each in locales for pair in _month_names(each, "wide", "abbreviated")),
        full_month_names=_by_word(pair for each in locales for pair in _month_names(each, "wide")).keys(),
        scales=_by_word(pair for each in locales for pair in _scale_words(each)),
    )


@lru_cache(maxsize=8192)
def word_key(word: str) -> str:
    """Without case, accents or a closing full stop: capitals in Greek carry no accents."""
    letters = unicodedata.normalize("NFD", word.casefold().rstrip("."))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _parsed(tag: str) -> Locale | None:
    subtags = tag.replace("-", "_").split("_")
    while subtags and subtags[0] != "und":
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse("_".join(subtags))
        subtags.pop()
    return None


@cache
def _common_locales() -> list[Locale]:
    return [Locale.parse(name) for name in _COMMON_LANGUAGES]


def _region(locale: Locale) -> str | None:
    likeliest: str = get_global("likely_subtags").get(locale.language, "")
    return locale.territory or likeliest.rpartition("_")[2] or None


def _by_word(pairs: Iterator[tuple[str, int]]) -> dict[str, set[int]]:
    values = defaultdict(set)
    for word, value in pairs:
        values[word_key(word)].add(value)
    return dict(values)


def _month_names(locale: Locale, *widths: str) -> Iterator[tuple[str, int]]:
    for context in "format", "stand-alone":
        for width in widths:
            for month, name in locale.months[context][width].items():
                word = name.removeprefix("de ").removeprefix("d’")
                yield word, month
                if locale.language == "he":
                    yield f"ב{word}", month  # Hebrew joins "in" to the month.


def _scale_words(locale: Locale) -> Iterator[tuple[str, int]]:
    """Words such as `million`, with what they multiply by."""
    for patterns in locale.compact_decimal_formats["long"].values():
        for magnitude, pattern in patterns.items():
            if match := re.fullmatch(r"0\s(\S+)", pattern.pattern):
                yield match[1], int(magnitude)
    yield from ((word, scale) for scale, words in _MORE_SCALES.items() for word in words)
