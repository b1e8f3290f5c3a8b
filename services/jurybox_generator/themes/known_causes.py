"""The failures whose cause is known exactly, and so needs no model."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import TypeVar

import yaml

from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.themes_pb2 import Theme, ThemeFailure

K = TypeVar("K")


def has_known_cause(failure: ThemeFailure) -> bool:
    return bool(failure.check) or failure.retrieval == "missed"


def by_known_cause(failures: Iterable[ThemeFailure], suite: Suite) -> Iterator[Theme]:
    kinds = {check.name or check.kind: check.kind for check in suite.checks}

    def cause(failure: ThemeFailure) -> tuple[str, str, str] | None:
        kind = kinds.get(failure.check, "")
        # Of the checks, only a missing value follows from a missing passage.
        if failure.retrieval == "missed" and kind in ("", "expected_fields"):
            return None
        known = (each for each in _causes().get(kind, []) if each.get("if", "") in "".join(failure.reasons))
        entry = next(known, {"name": f"Fails {failure.check}", "fix": "Read what the check found."})
        return failure.check, entry["name"], entry["fix"]

    for key, members in grouped(failures, cause).items():
        if key:
            check, name, fix = key
            description = f"These responses fail the hard check {check}."
            yield Theme(
                name=name, description=description, suggested_fix=fix, basis="check", failures=members
            )
        else:
            yield Theme(
                name="Never retrieves the passage that has the answer",
                description="These cases failed, and their source was not among the retrieved passages.",
                suggested_fix="Mend retrieval before the prompt. Check that these sections are in the index, "
                "add the words that users have for them, or retrieve more passages.",
                basis="retrieval",
                failures=members,
            )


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
