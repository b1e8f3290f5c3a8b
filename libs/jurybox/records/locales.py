"""Locale tags in one spelling, so that `de_DE` and `de-de` are measured together."""

from functools import lru_cache
from itertools import chain

# Not all, since a language's own name comes with the whole of its locale's data.
_KNOWN_BY_OWN_NAME = (
    *("de", "fr", "es", "it", "pt", "nl", "pl", "cs", "sv", "da", "no", "fi", "hu", "ro", "el"),
    *("tr", "ru", "uk", "ar", "he", "hi", "zh", "ja", "ko", "th", "vi"),
)


@lru_cache(maxsize=1024)
def normal_locale(text: str) -> str:
    """The usual BCP 47 spelling of a tag: "DE_de " is "de-DE". ValueError if it is no tag."""
    from babel.core import Locale, get_global, parse_locale

    tag = text.strip().replace("_", "-")
    languages = Locale("en").languages
    try:
        language, region, script, variant, *_ = parse_locale(tag, sep="-")
    except ValueError:
        pass
    else:
        # Babel names every two-letter language, but only some of those with three.
        real = len(language) == 3 or language in languages or language in get_global("language_aliases")
        if real and tag.isascii() and tag.isprintable():
            return "-".join(filter(None, (language, script, region, variant and variant.lower())))
    meant = next((code for code, name in languages.items() if name.casefold() == tag.casefold()), None)
    advice = f"Did you mean {meant!r}?" if meant else "Use a language code, such as 'de' or 'en-GB'."
    raise ValueError(f"{text[:60]!r} is not a locale tag. {advice}")


@lru_cache(maxsize=1024)
def locale_in_cell(text: str) -> str:
    """As `normal_locale`, but a spreadsheet may also name a language: "German" or "Deutsch" is "de"."""
    try:
        return normal_locale(text)
    except ValueError:
        if code := _language_named(text.strip().casefold()):
            return code
        raise


def _language_named(name: str) -> str | None:
    from babel.core import Locale

    in_itself = ((code, Locale(code).language_name or "") for code in _KNOWN_BY_OWN_NAME)
    names = chain(Locale("en").languages.items(), in_itself)
    return next((normal_locale(code) for code, known in names if known.casefold() == name), None)
