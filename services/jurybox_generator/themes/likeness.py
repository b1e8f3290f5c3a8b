"""Themes with no model, from what the failures' responses and reasons share."""

import re
from collections.abc import Iterable, Iterator, Sequence

from jurybox.knowledge.terms import terms
from jurybox.knowledge.words import runs
from jurybox.phrases import shortened
from jurybox_core.claims import split_claims
from jurybox_core.grouping import FEWEST_IN_A_GROUP, by_shared_words
from jurybox_generator.themes.known_causes import grouped
from jurybox_proto.themes_pb2 import Theme, ThemeFailure
from jurybox_runtime.turn_checks import without_turns

WORDS_IN_A_NAME = 5
CHARACTERS_QUOTED = 80
_CITATIONS = re.compile(r"^(\s*\[[^\]]*\])+|\[[^\]]*\]$")
_QUOTATION = re.compile(r"“([^”]*)”")


def by_likeness(failures: Iterable[ThemeFailure]) -> Iterator[Theme]:
    """Within each rubric: the same response, then the same words in the reasons, then all the rest."""
    for rubric, members in grouped(failures, lambda failure: failure.rubric).items():
        rest, found = [], list[Theme]()
        for response, alike in grouped(members, lambda failure: failure.response).items():
            if len({failure.input for failure in alike}) >= FEWEST_IN_A_GROUP:
                found.append(_stock_response(rubric, response, alike))
            else:
                rest += alike
        taken: set[int] = set()
        for words, group in by_shared_words([_words_objected_to(failure) for failure in rest]):
            if theme := _same_words(rubric, words, [rest[at] for at in group]):
                found.append(theme)
                taken.update(group)
        left = (failure for at, failure in enumerate(rest) if at not in taken)
        yield from found
        for retrieval, alike in grouped(left, lambda failure: failure.retrieval).items():
            yield _rest_of(rubric, alike, retrieved=bool(retrieval), has_others=bool(found))


def _stock_response(rubric: str, response: str, failures: Sequence[ThemeFailure]) -> Theme:
    return Theme(
        name=f"Gives a stock response: {_quoted(response)}",
        description=f"Different questions got the same response, which fails {rubric}.",
        suggested_fix="Find what triggers this response. If it is a fallback, see why these questions "
        "reach it: often users' words differ from the documents'.",
        basis="response",
        failures=failures,
    )


def _same_words(rubric: str, words: Sequence[str], failures: Sequence[ThemeFailure]) -> Theme | None:
    """Named by the sentence that the words come from, where the responses or references have one."""
    if said := _common_sentence(words, [failure.response for failure in failures]):
        name = f"Says {_quoted(said)}"
        fix = (
            "Find where this comes from: the prompt, an old document or the model's habit. Take it out "
            "there, or add it to the documents if it is true."
        )
    elif wanted := _common_sentence(words, [failure.reference for failure in failures]):
        name = f"Does not say {_quoted(wanted)}"
        fix = (
            "Say in the prompt when to give this answer. Check that the passages let it tell such questions."
        )
    elif any(failure.retrieval for failure in failures):
        return None  # what is known of their retrieval says more than loose words do
    else:
        name = f"Fails {rubric} over “{', '.join(words[:WORDS_IN_A_NAME])}”"
        fix = "Read the reasons, and add one instruction on this point to the application's prompt."
    description = (
        f"They fail {rubric}, for reasons that share the words “{', '.join(words[:WORDS_IN_A_NAME])}”."
    )
    return Theme(name=name, description=description, suggested_fix=fix, basis="reasons", failures=failures)


def _common_sentence(words: Sequence[str], texts: Sequence[str]) -> str:
    """The first that has several of the words, and that every text has."""
    sentences = (_CITATIONS.sub("", claim.text).strip() for claim in split_claims(texts[0]))
    shared = (each for each in sentences if all(each in text for text in texts))
    return next((each for each in shared if len(set(words).intersection(_words(each))) > 1), "")


def _quoted(text: str) -> str:
    return f"“{shortened(' '.join(text.split()), CHARACTERS_QUOTED)}”"


def _rest_of(rubric: str, failures: Sequence[ThemeFailure], *, retrieved: bool, has_others: bool) -> Theme:
    if retrieved:
        return Theme(
            name=f"Has the right passage, and still fails {rubric}",
            description="Their source was among the retrieved passages, so the fault comes after retrieval.",
            suggested_fix="Change the prompt or the model, and not retrieval. Tell it to answer from the "
            "passages alone, and to keep their conditions.",
            basis="retrieval",
            failures=failures,
        )
    return Theme(
        name=f"Fails {rubric}{' in other ways' * has_others}",
        description="They fail the same rubric, and no closer likeness was found.",
        suggested_fix="Read the examples, and put what the rubric asks for into the application's prompt.",
        basis="other" if has_others else "rubric",
        failures=failures,
    )


def _words_objected_to(failure: ThemeFailure) -> list[str]:
    """Where a reason quotes, the rest of it is the judge's formula. So it is where it gives a score."""
    texts = list(failure.notes)
    for reason in map(without_turns, failure.reasons):
        texts += _QUOTATION.findall(reason) or [reason] * (not reason[:1].isdigit())
    return _words(" ".join(texts))


def _words(text: str) -> list[str]:
    found = (unspaced or word.casefold() for unspaced, word in runs(text))
    return [word for word in found if len(word) > 2 and terms(word)]
