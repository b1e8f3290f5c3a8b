"""The response is in the language of the case's locale."""

from jurybox import language
from jurybox.suite.checks import case_mistake
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.links import without_links
from jurybox_runtime.checks.rule import Rule, not_applicable, outcome_of
from jurybox_runtime.checks.text import composed, unescaped, without_code

_FEWEST_BYTES = 20


def build(check: Check) -> Rule:
    language.language_identifier()  # Loaded now, so that no response waits for it.

    def rule(record: Record) -> CheckOutcome:
        if mistake := case_mistake(check, record):
            return outcome_of(doubts=[mistake])
        sample = composed(language.prose_sample(without_links(without_code(unescaped(record.response)))))
        if language.letter_bytes(sample) < _FEWEST_BYTES:
            return not_applicable("the response has too few words to tell its language")
        found, found_chance, wanted_chance = language.guess_language(sample, record.locale)
        if wanted_chance >= min(found_chance, language.LIKELY):
            return outcome_of()
        wanted = language.group_name(language.language_of(record.locale))
        if found and found_chance >= language.CERTAIN and wanted_chance < language.RULED_OUT:
            return outcome_of([f"the response is in {found}, not {wanted}"])
        return outcome_of(doubts=[f"it is unclear whether the response is in {wanted}"])

    return rule
