"""Tells which language a text is in, for the language check and for generated cases."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

LIKELY, CERTAIN, RULED_OUT = 0.5, 0.8, 0.01

# Where BCP 47 and the language identifier name one language differently.
_ALIASES = {"nb": "no", "fil": "tl", "iw": "he", "in": "id", "cmn": "zh"}
# The identifier confuses the members of each group, so each counts as any other.
_CLOSE_LANGUAGES = (
    ("ar", "ary", "arz"),
    ("bs", "hr", "sr"),
    ("el", "grc"),
    ("en", "pcm"),
    ("he", "hbo"),
    ("id", "ms"),
    ("no", "nn"),
    ("zh", "wuu", "yue"),
)
_GROUP_OF = {language: group for group in _CLOSE_LANGUAGES for language in group}
_NO_LANGUAGE = "zxx"
_SAMPLE_CHARACTERS = 450
_OVERWHELMING_ODDS = 1000
# Names and abbreviations, such as "VPN" and "Wi-Fi", are the same in every language.
_FEWEST_BYTES = 12
# JSON keys, tags, citations and the domains of email addresses.
_NOT_PROSE = re.compile(r'"\w{1,40}+":|</?\w[^<>]{0,200}+>|\[[^\s\[\]]{1,80}+\]|@[a-z0-9.-]++')
_LINK = re.compile(r"(?:https?://|www\.)[!-~]++")
_LETTERS = re.compile(r"[^\W\d_]+")


class Guess(NamedTuple):
    """The likeliest language's name, or None for no language; its chance; and that of the wanted one."""

    found: str | None
    found_chance: float
    wanted_chance: float


def wrong_language(text: str, locale: str) -> str | None:
    """The name of the text's language if that is surely not the locale's, and otherwise None.

    Bolder than the hard check, because a short question seldom makes one language certain, yet often
    rules one out. The name is then only the best guess.
    """
    sample = unicodedata.normalize("NFC", prose_sample(_LINK.sub(" ", text)))
    if letter_bytes(sample) < _FEWEST_BYTES or not is_detectable(locale):
        return None
    found, found_chance, wanted_chance = guess_language(sample, locale)
    clear = found_chance >= min(LIKELY, wanted_chance * _OVERWHELMING_ODDS)
    return found if clear and wanted_chance < RULED_OUT else None


def language_name(locale: str) -> str:
    """In English, as in "German (Switzerland)". A tag with an unknown language is its own name."""
    from babel.core import Locale, parse_locale

    english = Locale("en")
    try:
        language, region, script, *_ = parse_locale(locale.replace("_", "-"), sep="-")
    except ValueError:
        return locale
    if language not in english.languages:
        return locale
    details = english.scripts.get(script, script), english.territories.get(region, region)
    detail = ", ".join(filter(None, details))
    return f"{english.languages[language]} ({detail})" if detail else str(english.languages[language])


def language_of(locale: str) -> str:
    """The language of a BCP 47 tag, by the language identifier's name for it."""
    language = locale.replace("_", "-").partition("-")[0].lower() or "und"
    return _ALIASES.get(language, language)


@cache
def group_name(language: str) -> str:
    """The name of the language that stands for this one and those that it is confused with."""
    return language_name(_group(language)[0])


def is_detectable(locale: str) -> bool:
    language = language_of(locale)
    return language != "und" and language in language_identifier().nb_classes


def guess_language(sample: str, locale: str) -> Guess:
    """The locale must be detectable."""
    return guesses_for(sample, [locale])[locale]


def guesses_for(sample: str, locales: Sequence[str]) -> dict[str, Guess]:
    """The guess for each of those locales, from one reading of the sample."""
    chances: dict[str, float] = dict(language_identifier().rank(sample))
    found = next(iter(chances))
    found_chance, *wanted_chances = (
        sum(chances[member] for member in _group(language))
        for language in (found, *map(language_of, locales))
    )
    name = None if found == _NO_LANGUAGE else group_name(found)
    return {
        each: Guess(name, found_chance, chance) for each, chance in zip(locales, wanted_chances, strict=True)
    }


def prose_sample(text: str) -> str:
    """Prose from the start, middle and end, so that a greeting or a quotation does not decide."""
    prose = _NOT_PROSE.sub(" ", text)
    if len(prose) <= _SAMPLE_CHARACTERS:
        return prose
    size = _SAMPLE_CHARACTERS // 3
    middle = (len(prose) - size) // 2
    return f"{prose[:size]} {prose[middle : middle + size]} {prose[-size:]}"


def letter_bytes(text: str) -> int:
    """How much there is to go on: UTF-8 weighs a Chinese character as three letters."""
    return len("".join(_LETTERS.findall(text)).encode())


@cache
def language_identifier() -> Any:
    """py3langid's model, which takes about half a second to load."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _group(language: str) -> tuple[str, ...]:
    return _GROUP_OF.get(language, (language,))
