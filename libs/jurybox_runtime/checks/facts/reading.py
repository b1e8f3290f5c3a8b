"""Walks through a text and reads each group of digits as one fact, so that none counts twice."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from jurybox_runtime.checks.facts.conventions import Conventions
from jurybox_runtime.checks.facts.dates import date_at
from jurybox_runtime.checks.facts.emails import emails_in
from jurybox_runtime.checks.facts.fact import Fact
from jurybox_runtime.checks.facts.numbers import number_at, time_at
from jurybox_runtime.checks.facts.phones import phone_at
from jurybox_runtime.checks.links import without_links
from jurybox_runtime.checks.text import plain, unescaped

_MOST_FIGURES = 25_000
TOO_MANY_FIGURES = f"the response holds over {_MOST_FIGURES:,} figures, too many to check"

_DIGITS = re.compile("[0-9][0-9]*")
_ANY_DIGITS = re.compile(r"\d\d*")
# NFKC would join these to the digits before them: 10² is not 102, nor the list 100，200 one number.
_NOT_PART_OF_A_NUMBER = re.compile("[²³¹⁰-⁹₀-₉①-⒛¼-¾⅐-⅞，](?<![０-９]，)")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_LIST_NUMBER = re.compile(r"([0-9]{1,3})(?:(\.[0-9]{1,2})*[.)](?= +\S|[^\x00-\x7f])|、)")
_LINE_START = re.compile(r"(?:\n|\\n)[ \t#>*•(-]*\Z")
_CLAUSE_START = re.compile(r"(?:[.:;!?。] *\(?| \()\Z")
_STEP = re.compile(r"\b(?:step|option|schritt|βήμα|étape|paso|步骤) ?\Z", re.IGNORECASE)
_ALWAYS_OPEN = re.compile(r"24[/x]7\b")


def has_too_many_figures(text: str) -> bool:
    """Reading is linear, but a megabyte of nothing but figures would still take many seconds."""
    return len(text) > _MOST_FIGURES and any(islice(_ANY_DIGITS.finditer(text), _MOST_FIGURES, None))


def readable(text: str) -> str:
    """Plain text with ASCII digits, and without link targets or bold marks."""
    text = without_links(unescaped(text)).replace("**", "")
    if text.isascii():
        return text
    text = plain(_NOT_PART_OF_A_NUMBER.sub(lambda match: ", " if match[0] == "，" else " ", text))
    return _OTHER_DIGIT.sub(lambda match: str(unicodedata.digit(match[0])), text).replace("٬", "'")


def facts_in(text: str, conventions: Conventions) -> Iterator[Fact]:
    """The facts of a `readable` text, in order."""
    position = 0
    for email in emails_in(text):
        yield from _figures_in(text, position, email.start, conventions)
        yield email
        position = email.end
    yield from _figures_in(text, position, len(text), conventions)


def _figures_in(text: str, position: int, end: int, conventions: Conventions) -> Iterator[Fact]:
    last_item = 0
    while digits := _DIGITS.search(text, position, end):
        start = digits.start()
        before = text[max(start - 30, position) : start]
        date = date_at(text, start, before, conventions)
        fact = date or phone_at(text, start, before, conventions)
        item = _list_number_at(text, start, last_item)
        # `3. März` is a date in German, but `3. March` opens an item of a list in English.
        if item and (not fact or (date and conventions.is_english)):
            last_item, position = int(item[1]), item.end()
        elif idiom := _ALWAYS_OPEN.match(text, start):
            position = idiom.end()
        elif len(digits[0]) <= 2 and _STEP.search(before[-9:]):
            position = digits.end()
        else:
            fact = fact or time_at(text, start) or number_at(text, start, before, conventions)
            position = fact.end
            yield fact


def _list_number_at(text: str, start: int, last_item: int) -> re.Match[str] | None:
    """A number that opens a line, or that counts on from the last item within one."""
    if not (item := _LIST_NUMBER.match(text, start)):
        return None
    before = text[start - 30 : start] if start > 30 else f"\n{text[:start]}"
    if _LINE_START.search(before):
        return item
    number = int(item[1])
    counts_on = _CLAUSE_START.search(before) if number == 1 else number == last_item + 1
    return item if counts_on and not item[2] else None
