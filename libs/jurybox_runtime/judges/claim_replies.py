"""Reading a judge's verdicts on a response's claims. They count only if they match the claims one to one."""

import re
from typing import Any, NamedTuple

from jurybox_core.claims import ClaimVerdict
from jurybox_runtime.judges.replies import (
    Pairs,
    UnreadableError,
    objects_in,
    own_answers,
    storable,
    values_of,
)

_VERDICT_KEY = re.compile(r"""(?:verdict|Verdict|VERDICT)\\?["']?\s*:""")
_KEYS = ("id", "verdict", "evidence")


class Ruling(NamedTuple):
    verdict: ClaimVerdict
    quotation: str


def read_rulings(reply: str, claims: int, material: str) -> list[Ruling]:
    """One for each of the ids from 1 to `claims`, in that order."""
    objects = objects_in(reply, material)
    lists = [value for pairs in objects for _, value in pairs if _are_entries(value)]
    # Without structured output, some models give the entries and leave out the object around them.
    found = [entries for entries in lists or [objects] if _are_entries(entries)]
    own = own_answers(found, material, _VERDICT_KEY, _KEYS)
    if not own:
        raise UnreadableError("The reply gives no verdicts on the claims.")
    answers = [_rulings(entries, claims) for entries in own]
    if len({tuple(ruling.verdict for ruling in answer) for answer in answers}) > 1:
        raise UnreadableError("The reply gives verdicts that disagree.")
    return answers[-1]


def _are_entries(value: Any) -> bool:
    """The decoder gives an array as a list of anything, and an object as a list of tuples."""
    return (
        isinstance(value, list)
        and all(isinstance(entry, list) and all(type(pair) is tuple for pair in entry) for entry in value)
        and any(values_of(entry, "verdict") for entry in value)
    )


def _rulings(entries: list[Pairs], claims: int) -> list[Ruling]:
    by_id = {",".join(values_of(entry, "id")).strip("[] "): entry for entry in entries}
    ids = [str(number) for number in range(1, claims + 1)]
    if len(entries) != claims or by_id.keys() != set(ids):
        raise UnreadableError(
            f"The verdicts do not match the claims one to one: the ids run from 1 to {claims}, "
            f"and the reply has {len(entries)} verdicts, for {storable(', '.join(by_id))[:200]}."
        )
    return [_ruling(by_id[number]) for number in ids]


def _ruling(entry: Pairs) -> Ruling:
    given = ", ".join(values_of(entry, "verdict"))
    try:
        verdict = ClaimVerdict(re.sub(r"[ -]", "_", given.strip().lower()))
    except ValueError:
        problem = f"The verdict {given[:60]!r} is not one of: {', '.join(ClaimVerdict)}."
        raise UnreadableError(problem) from None
    evidence = next((value for name, value in entry if name.strip().lower() == "evidence"), "")
    if isinstance(evidence, list):  # some models list their quotations
        evidence = next(iter(evidence), "")
    return Ruling(verdict, storable(evidence).strip() if isinstance(evidence, str) else "")
