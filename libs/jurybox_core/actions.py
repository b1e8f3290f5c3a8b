"""Which actions a response says that it took, and whether a tool call took them."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Call(NamedTuple):
    name: str
    result: str


class _Family(NamedTuple):
    """Actions that are near enough for a tool of one to back a claim of another."""

    claimed: str
    tools: str


_FAMILIES = (
    _Family(
        "cancell?ed|deleted|removed|withdrawn|storniert|gelöscht",
        "cancel|delet|remov|withdraw|revok",
    ),
    _Family(
        "updated|changed|moved|rescheduled|amended|geändert|verschoben|aktualisiert",
        "updat|chang|move|reschedul|amend|edit|modif|set",
    ),
    _Family("refunded|transferred|erstattet|überwiesen", "refund|transfer|pay|credit"),
    _Family(
        "sent|emailed|forwarded|notified|escalated|gesendet|geschickt|weitergeleitet",
        "send|email|mail|forward|notif|escalat|submit",
    ),
    _Family(
        "booked|reserved|scheduled|ordered|submitted|filed|created|registered|placed|"
        "gebucht|reserviert|bestellt|eingereicht|eingetragen|erstellt",
        "book|reserv|schedul|order|submit|file|creat|regist|place|request|add|make|open",
    ),
)
_READS = frozenset({"get", "list", "search", "find", "check", "lookup", "look", "read", "fetch", "query"})
# German writes a date as "4. Mai".
_MONTHS = "Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember"
_SENTENCE_END = re.compile(rf"(?<=[.!?;])\s(?!(?:{_MONTHS})\b)|\n")
_CLAUSE_END = re.compile(r",? (?:but|aber) |[:—–] ")
# What makes a participle a report of something done, and not a rule such as "leave is booked online".
_DONE = re.compile(
    r"\b(?:i|we)(?:'ve| have| just| successfully| \w+ed| sent)\b|\b(?:has|have|'s) (?:now |already )?been\b|"
    r"\b(?:is|are) (?:now|all)\b|\b(?:your|that|it|you)\b.{0,60}(?:\bis|\bare|\bwas|'s|'re)\b|"
    r"^\W*(?:\w+ed|sent)\b|\b(?:ich habe|habe ich|wir haben|wurden?)\b|\b(?:ihr|dein)\w* .{0,60}\bist\b"
)
_NOT_DONE = re.compile(
    r"\b(?:not|no|nothing|never|cannot|unable|if|once|when|after|until|before|will|would|can|could|"
    r"should|must|be|nicht|nichts|kein\w*|wenn|sobald|falls|werden|wird)\b|n't\b|'ll\b"
)
_FAILED_TEXT = re.compile(r"\W*(?:\w*error|\w*exception|fail(?:ed|ure)|traceback)\b", re.IGNORECASE)
_FAILED_STATUSES = ("error", "failed", "failure", "rejected", "denied")
_LONGEST_CLAUSE = 500


def is_error(result: str) -> bool:
    """Whether a tool's result says that the call failed, in one of the usual ways."""
    try:
        value = json.loads(result)
    except (ValueError, RecursionError):
        value = result
    if not isinstance(value, dict):
        return isinstance(value, str) and bool(_FAILED_TEXT.match(value[:200]))
    status = str(value.get("status", value.get("status_code"))).lower()
    return (
        any(value.get(key) for key in ("error", "errors", "is_error", "isError"))
        or any(value.get(key) is False for key in ("ok", "success"))
        or status in _FAILED_STATUSES
        or bool(re.fullmatch(r"[45]\d\d", status))
    )


def claimed_actions(text: str, turns: Sequence[Sequence[Call]]) -> Iterator[tuple[str, str | None]]:
    """Each clause that claims an action, and why no call backs it, or None if one does.

    `turns` holds the calls of each turn so far. The latest turn that tried the action decides.
    """
    faults = {family: _fault(family, turns) for family in _FAMILIES}
    for sentence in _SENTENCE_END.split(text.replace("’", "'")):
        for clause in () if sentence.endswith("?") else _CLAUSE_END.split(sentence):
            said = clause[:_LONGEST_CLAUSE].lower()
            for family in _FAMILIES:
                verb = re.search(rf"\b(?:{family.claimed})\b", said)
                if verb and _DONE.search(lead := said[: verb.end()]) and not _NOT_DONE.search(lead):
                    yield clause.strip(), faults[family]


def _fault(family: _Family, turns: Sequence[Sequence[Call]]) -> str | None:
    for calls in reversed(turns):
        if tried := [call for call in calls if _family_of(call.name) is family]:
            failed = all(is_error(call.result) for call in tried)
            return f"the call to {tried[-1].name[:60]} returned an error" if failed else None
    return "no tool that does this was called"


def _family_of(tool: str) -> _Family | None:
    """Booking comes last among the families, so that `cancel_booking` books nothing."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", tool[:200])]
    if _READS.intersection(words):
        return None
    return next((each for each in _FAMILIES if any(re.match(each.tools, word) for word in words)), None)
