"""The response is in the language of the case's locale."""

import re

from babel import Locale

from jurybox.suite.checks import case_mistake, language_identifier, language_of
from jurybox_collector.checks.links import without_links
from jurybox_collector.checks.rule import Rule, not_applicable, outcome_of
from jurybox_collector.checks.text import composed, unescaped, without_code
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record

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
# In UTF-8 bytes, which weigh a Chinese character as three letters.
_FEWEST_BYTES = 20
_SAMPLE_CHARACTERS = 450
_LIKELY, _CERTAIN, _RULED_OUT = 0.5, 0.8, 0.01
# JSON keys, tags, citations and the domains of email addresses.
_NOT_PROSE = re.compile(r'"\w{1,40}+":|</?\w[^<>]{0,200}+>|\[[^\s\[\]]{1,80}+\]|@[a-z0-9.-]++')
_LETTERS = re.compile(r"[^\W\d_]+")


def build(check: Check) -> Rule:
    identifier = language_identifier()

    def rule(record: Record) -> CheckOutcome:
        if mistake := case_mistake(check, record):
            return outcome_of(doubts=[mistake])
        sample = _sample(record.response)
        if len("".join(_LETTERS.findall(sample)).encode()) < _FEWEST_BYTES:
            return not_applicable("the response has too few words to tell its language")
        chances: dict[str, float] = dict(identifier.rank(sample))
        wanted, found = language_of(record.locale), next(iter(chances))
        wanted_chance, found_chance = (
            sum(chances[member] for member in _GROUP_OF.get(language, [language]))
            for language in (wanted, found)
        )
        if wanted_chance >= min(found_chance, _LIKELY):
            return outcome_of()
        if found != _NO_LANGUAGE and found_chance >= _CERTAIN and wanted_chance < _RULED_OUT:
            return outcome_of([f"the response is in {_name(found)}, not {_name(wanted)}"])
        return outcome_of(doubts=[f"it is unclear whether the response is in {_name(wanted)}"])

    return rule


def _sample(response: str) -> str:
    """Prose from the start, middle and end, so that a greeting or a quotation does not decide."""
    prose = _NOT_PROSE.sub(" ", without_links(without_code(unescaped(response))))
    if len(prose) > _SAMPLE_CHARACTERS:
        size = _SAMPLE_CHARACTERS // 3
        middle = (len(prose) - size) // 2
        prose = f"{prose[:size]} {prose[middle : middle + size]} {prose[-size:]}"
    return composed(prose)


def _name(language: str) -> str:
    language = _GROUP_OF.get(language, [language])[0]
    return str(Locale("en").languages.get(language, language))
