"""The values that a case expects are in the response."""

import re
from collections.abc import Iterator
from functools import cached_property

from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.citation_form import CitationForm
from jurybox_runtime.checks.facts.conventions import conventions_of
from jurybox_runtime.checks.facts.currencies import currencies_beside, without_currencies
from jurybox_runtime.checks.facts.fact import Fact, Kind
from jurybox_runtime.checks.facts.number_words import is_spelt_out
from jurybox_runtime.checks.facts.reading import TOO_MANY_FIGURES, facts_in, has_too_many_figures, readable
from jurybox_runtime.checks.rule import Rule, not_applicable, outcome_of
from jurybox_runtime.checks.text import folded, whole_word_pattern

_PERCENT = re.compile(r"per ?cent\b|prozent\b|pour cent\b|por ciento\b|τοισ εκατό\b")
_MORE_DIGITS = re.compile(r"[.,]\d")


def build(check: Check) -> Rule:
    return _rule


def _rule(record: Record) -> CheckOutcome:
    expected = sorted((name, value) for name, value in record.expected.items() if value.strip())
    if not expected:
        return not_applicable("the case expects no fields")
    if has_too_many_figures(record.response):
        return outcome_of(doubts=[TOO_MANY_FIGURES])
    response = _Response(record)
    return outcome_of(
        f'the expected {name}, "{value}", is missing' for name, value in expected if not response.holds(value)
    )


class _Response:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._folded = folded(record.response.replace("**", ""))

    @cached_property
    def _text(self) -> str:
        return readable(CitationForm().removed_from(self._record.response, self._record.context))

    @cached_property
    def _facts(self) -> list[Fact]:
        return list(facts_in(self._text, conventions_of(self._record.locale)))

    def holds(self, value: str) -> bool:
        text = readable(value).strip()
        # Whoever wrote the case may spell amounts in its locale's way or in their own.
        facts = list(facts_in(text, conventions_of(self._record.locale, any_language=True)))
        is_one_fact = len(facts) == 1 and facts[0].text == text
        if not is_one_fact and self._holds_literally(folded(value)):
            return True
        if not facts:
            return False
        if any(self._holds_from(first, text, facts) for first in range(len(self._facts) - len(facts) + 1)):
            return True
        return is_one_fact and is_spelt_out(
            facts[0], self._folded, conventions_of(self._record.locale).language
        )

    def _holds_literally(self, value: str) -> bool:
        """As whole words and whole numbers: `€25` is not in `€25.50`, nor `5 days` in `2.5 days`."""
        for match in whole_word_pattern(value).finditer(self._folded):
            start, end = match.span()
            runs_back = value[:1].isdigit() and _MORE_DIGITS.match(
                self._folded[max(start - 2, 0) : start][::-1]
            )
            runs_on = value[-1:].isdigit() and _MORE_DIGITS.match(self._folded, end)
            if not (runs_back or runs_on):
                return True
        return False

    def _holds_from(self, first: int, value: str, wanted: list[Fact]) -> bool:
        """Whether the facts from `first` on are the value's, with its words around and between them."""
        found = self._facts[first : first + len(wanted)]
        for ours, theirs in zip(wanted, found, strict=True):
            is_in_a_name = theirs.kind is Kind.NAME and ours.kind is not Kind.NAME
            if (
                is_in_a_name
                or not theirs.gives & ours.needs
                or _currencies_differ(value, ours, self._text, theirs)
            ):
                return False
        reach = len(value) + 30
        head, *middle, tail = _words_around(value, wanted, reach)
        before, *between, after = _words_around(self._text, found, reach)
        return middle == between and f" {before}".endswith(f" {head}".rstrip()) and _starts_with(after, tail)


def _currencies_differ(value: str, ours: Fact, response: str, theirs: Fact) -> bool:
    if ours.kind is not Kind.NUMBER or not (wanted := currencies_beside(value, ours)):
        return False
    found = currencies_beside(response, theirs)
    return bool(found) and not wanted & found


def _words_around(text: str, facts: list[Fact], reach: int) -> Iterator[str]:
    starts = [max(facts[0].start - reach, 0), *(fact.end for fact in facts)]
    ends = [*(fact.start for fact in facts), facts[-1].end + reach]
    for start, end in zip(starts, ends, strict=True):
        yield _PERCENT.sub("%", folded(without_currencies(text[start:end]))).strip("- ")


def _starts_with(text: str, words: str) -> bool:
    return bool(whole_word_pattern(words).match(text))
