"""Asking which of Jurybox's columns each of a file's own stands for."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from jurybox.errors import InputError
from jurybox.golden_files import STATE
from jurybox.records.from_row import KNOWN
from jurybox.records.headings import headings_of
from jurybox.selection import DIMENSIONS
from jurybox_gateway.web.setup.form import Form

MOST_ASKED = 100
HUMAN = "human"
_OF_A_CASE = {
    "input": "The user's message",
    "reference": "A known good answer",
    "context": "Passages that the response rests on",
    "history": "Earlier turns",
    "conversation": "The conversation that it is a turn of",
    "id": "The case's id",
    "locale": "The locale",
    "tags": "Tags",
}
_OF_A_RESPONSE = _OF_A_CASE | {"response": "The application's response"}
MEANINGS = {
    "cases": _OF_A_CASE | {STATE: "Approved, pending or rejected"},
    "personas": {"name": "The name", "background": "Who they are", "style": "How they write"},
    "responses": _OF_A_RESPONSE,
    "labels": _OF_A_RESPONSE | {HUMAN: "A reviewer's label", "rubric": "The rubric's name"},
}
# Written by the generator, and so found in every export.
_OWN_FIELDS = (*DIMENSIONS, "source", STATE)
_GUESSES = {"question": "input", "prompt": "input", "query": "input", "language": "locale", "label": HUMAN}
_GUESSES |= {"expected answer": "reference", "answer": "response", "output": "response"}
_GUESSES |= {f"{who} {what}": "input" for who in ("customer", "user") for what in ("question", "message")}


class Question(NamedTuple):
    heading: str
    meaning: str


def questions(path: Path, what: str, form: Form, usual: Mapping[str, str]) -> list[Question]:
    """One for each heading that is not ours, with the answer so far. `usual` is the suite's `columns`."""
    required, known = ("name", (*MEANINGS[what], STATE)) if what == "personas" else ("input", KNOWN)
    found = headings_of(path, required, known)
    unknown = [heading for heading, ours in found.items() if not ours and heading not in _OWN_FIELDS]
    answers = dict(zip(form.all("heading"), form.all("meaning"), strict=False))
    guesses = _GUESSES | {theirs.casefold(): ours.partition(".")[0] for ours, theirs in usual.items()}
    free = MEANINGS[what].keys() - found.values()

    def guess(heading: str) -> str:
        meaning = guesses.get(heading.strip().casefold(), "")
        return meaning if meaning in free else ""

    return [Question(heading, answers.get(heading, guess(heading))) for heading in unknown[:MOST_ASKED]]


def is_answered(asked: list[Question], form: Form) -> bool:
    return {question.heading for question in asked} <= set(form.all("heading"))


def columns(asked: list[Question], what: str) -> dict[str, str]:
    """Our names for the file's own."""
    mapping: dict[str, str] = {}
    for heading, meaning in asked:
        if meaning in MEANINGS[what] or what != "personas":
            ours = meaning if meaning in MEANINGS[what] else f"fields.{heading.strip()}"
            if (
                earlier := mapping.setdefault(f"{HUMAN}.{heading}" if ours == HUMAN else ours, heading)
            ) != heading:
                raise InputError(
                    f"The columns {earlier} and {heading} cannot both hold the same. Change one."
                )
    return mapping
