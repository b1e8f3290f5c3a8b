"""The failures whose cause is known exactly, and so needs no model."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple, TypeVar

import yaml

from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.themes_pb2 import Theme, ThemeFailure

K = TypeVar("K")


class Cause(NamedTuple):
    name: str
    description: str
    suggested_fix: str
    basis: str


_MISSED = Cause(
    "Never retrieves the passage that has the answer",
    "These cases failed, and their source was not among the retrieved passages.",
    "Mend retrieval before the prompt. Check that these sections are in the index, add the words that users "
    "have for them, or retrieve more passages.",
    "retrieval",
)
_CLAIMED = Cause(
    "Claims an action that it never performed",
    "These responses say that something was done, and no tool call did it.",
    "Have it confirm an action only from the tool's result, and say so when a call fails or is not made.",
    "rubric",
)
# A missing passage does not explain a failure of these.
_PRESETS_OF_MANNER = ("empathy", "language_and_tone", "safe_boundaries", "verbosity")


def by_known_cause(failures: Iterable[ThemeFailure], suite: Suite) -> tuple[list[Theme], list[ThemeFailure]]:
    """The themes, and the failures that are in none of them."""
    kinds = {check.name or check.kind: check.kind for check in suite.checks}
    presets = {rubric.name: rubric.preset for rubric in suite.rubrics}
    groups = grouped(
        failures,
        lambda each: (
            _of_check(each, kinds[each.check]) if each.check else _of_rubric(each, presets[each.rubric])
        ),
    )
    themes = [Theme(**cause._asdict(), failures=members) for cause, members in groups.items() if cause]
    return themes, groups.get(None, [])


def _of_check(failure: ThemeFailure, kind: str) -> Cause:
    if failure.retrieval == "missed" and kind == "expected_fields":
        return _MISSED
    known = (each for each in _causes().get(kind, []) if each.get("if", "") in "".join(failure.reasons))
    entry = next(known, {"name": f"Fails {failure.check}", "fix": "Read what the check found."})
    return Cause(
        entry["name"], f"These responses fail the hard check {failure.check}.", entry["fix"], "check"
    )


def _of_rubric(failure: ThemeFailure, preset: str) -> Cause | None:
    if preset == "claimed_actions":
        return _CLAIMED
    return _MISSED if failure.retrieval == "missed" and preset not in _PRESETS_OF_MANNER else None


def grouped(
    failures: Iterable[ThemeFailure], key: Callable[[ThemeFailure], K]
) -> dict[K, list[ThemeFailure]]:
    groups = defaultdict(list)
    for failure in failures:
        groups[key(failure)].append(failure)
    return groups


@cache
def _causes() -> dict[str, list[dict[str, str]]]:
    return dict(yaml.safe_load(files(__package__).joinpath("causes.yaml").read_text("utf-8")))
