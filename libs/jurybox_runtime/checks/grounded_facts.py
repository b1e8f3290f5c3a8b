"""The numbers, dates, phone numbers and email addresses in a response are in its context."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from jurybox.suite.checks import FACTS
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.citation_form import CitationForm
from jurybox_runtime.checks.facts.conventions import conventions_of
from jurybox_runtime.checks.facts.fact import Fact, Kind
from jurybox_runtime.checks.facts.number_words import is_spelt_out
from jurybox_runtime.checks.facts.reading import TOO_MANY_FIGURES, facts_in, has_too_many_figures, readable
from jurybox_runtime.checks.rule import Rule, outcome_of
from jurybox_runtime.checks.text import folded
from jurybox_runtime.checks.tool_calls import steps_of

_KINDS = {
    "numbers": (Kind.NUMBER, Kind.TIME),
    "dates": (Kind.DATE,),
    "phones": (Kind.PHONE,),
    "emails": (Kind.EMAIL,),
}
_LONGEST_REMEMBERED = 20_000


def build(check: Check, citation_forms: Sequence[str] = ()) -> Rule:
    kinds = {kind for name in check.facts or FACTS for kind in _KINDS[name]}
    forms = [CitationForm(form) for form in (*citation_forms, "")]
    # The same passages are retrieved again and again, and reading them is most of the cost.
    remembered_keys = lru_cache(maxsize=512)(_keys_of)

    def problems(facts: list[Fact], record: Record) -> Iterator[str]:
        given: set[str] = set()
        for source in _sources(record):
            if not facts:
                return
            given |= (remembered_keys if len(source) <= _LONGEST_REMEMBERED else _keys_of)(
                source, record.locale
            )
            facts = [fact for fact in facts if not fact.is_backed_by(given)]
        words = folded(" ".join(_sources(record))) if facts else ""
        where = "the context" if record.context else "the context, which is empty"
        for fact in facts:
            if not is_spelt_out(fact, words, conventions_of(record.locale).language):
                yield f"the {fact.kind.value} {fact.text} is not in {where}"

    def rule(record: Record) -> CheckOutcome:
        response = record.response
        if has_too_many_figures(response):
            return outcome_of(doubts=[TOO_MANY_FIGURES])
        for form in forms:
            response = form.removed_from(response, record.context)
        stated = facts_in(readable(response), conventions_of(record.locale))
        return outcome_of(problems(list({f.text: f for f in stated if f.kind in kinds}.values()), record))

    return rule


def _sources(record: Record) -> Iterator[str]:
    """All that the application was told. What it said itself earlier is no evidence."""
    yield record.input
    yield from (passage.text for passage in record.context)
    yield from (step.call.result for step in steps_of(record))
    yield from (turn.content for turn in record.history if turn.role != "assistant")
    yield from (passage.id for passage in record.context if not passage.id.isdigit())


def _keys_of(source: str, locale: str) -> frozenset[str]:
    facts = facts_in(readable(source), conventions_of(locale, any_language=True))
    return frozenset(key for fact in facts for key in fact.gives)
