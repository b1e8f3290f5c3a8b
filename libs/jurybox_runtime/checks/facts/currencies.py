"""The currency written beside an amount."""

import re

from jurybox_runtime.checks.facts.fact import Fact

# The common currencies. Any other is compared as a word.
_SPELLINGS = {
    "EUR": ("€", "euro", "euros", "ευρώ", "欧元"),
    "GBP": ("£", "pound", "pounds", "pfund", "英镑"),
    "USD": ("$", "us$", "dollar", "dollars", "δολάρια", "美元"),
    "CAD": ("$", "c$", "ca$", "dollar", "dollars"),
    "AUD": ("$", "a$", "au$", "dollar", "dollars"),
    "SGD": ("$", "s$", "dollar", "dollars"),
    "CHF": ("franken", "francs"),
    "CNY": ("¥", "rmb", "yuan", "元"),
    "JPY": ("¥", "yen", "円"),
    "INR": ("₹", "rs", "rupees"),
}
_ALL = sorted({each for code, words in _SPELLINGS.items() for each in (code.lower(), *words)}, key=len)[::-1]
_CURRENCY = "|".join(
    ("(?<![a-z])" if each[0].isascii() and each[0].isalpha() else "")
    + re.escape(each)
    + ("(?![a-z])" if each[-1].isascii() and each[-1].isalpha() else "")
    for each in _ALL
)
_ANYWHERE = re.compile(_CURRENCY, re.IGNORECASE)
_BEFORE = re.compile(rf"({_CURRENCY}) ?\Z", re.IGNORECASE)
_AFTER = re.compile(rf" ?({_CURRENCY})", re.IGNORECASE)


def currencies_beside(text: str, amount: Fact) -> set[str]:
    """The ISO codes that the sign or word next to the amount may stand for."""
    match = _BEFORE.search(text, max(amount.start - 10, 0), amount.start) or _AFTER.match(text, amount.end)
    written = match[1].lower() if match else ""
    return {code for code, words in _SPELLINGS.items() if written in (code.lower(), *words)}


def ends_with_currency(text: str) -> bool:
    return bool(_BEFORE.search(text, max(len(text) - 4, 0)))


def without_currencies(text: str) -> str:
    return _ANYWHERE.sub(" ", text)
