"""From groups of failures to themes: their order, counts, examples, concentrations and tags."""

from collections import Counter
from collections.abc import Iterable, Sequence

from jurybox.knowledge.terms import terms
from jurybox.knowledge.words import plain, runs
from jurybox_core.concentration import Overlap, concentrations
from jurybox_core.grouping import estimate, most_typical_first
from jurybox_generator.themes.survey import Survey, Test
from jurybox_proto.themes_pb2 import Theme, ThemeFailure

EXAMPLES = 3
MOST_CONCENTRATIONS = 6
WORDS_IN_A_TAG = 5


def summed_up(groups: Iterable[Theme], survey: Survey) -> list[Theme]:
    themes = [theme for theme in groups if theme.failures]
    read = Counter(failure.veto for failure in survey.to_read)
    for theme in themes:
        theme.failures.sort(key=lambda failure: failure.position)
        theme.vetoes = sum(failure.veto for failure in theme.failures)
        theme.jury_only = sum(failure.jury_only for failure in theme.failures)
        theme.examples.extend(_examples(theme.failures))
        _count(theme, read, survey.failures)
    themes.sort(key=lambda theme: (not theme.vetoes, theme.basis == "other", -theme.count, theme.name))
    tags: set[str] = set()
    for number, theme in enumerate(themes, 1):
        words = [
            plain(unspaced or word)[:20] for unspaced, word in runs(theme.name) if terms(unspaced or word)
        ]
        tag = "-".join(["fix", *[word for word in words if len(word) > 2][:WORDS_IN_A_TAG]])
        theme.number, theme.tag = number, f"{tag}-{number}" if tag in tags else tag
        tags.add(theme.tag)
    _add_concentrations(themes, survey)
    return themes


def _count(theme: Theme, read: Counter[bool], totals: Counter[bool]) -> None:
    """Vetoes and the rest are drawn apart. Only a model's themes, and retrieval's, can have both."""
    found = Counter(failure.veto for failure in theme.failures)
    drawn = found if theme.basis not in ("model", "other", "retrieval") else totals
    parts = [estimate(found[veto], read[veto], totals[veto]) for veto in drawn]
    theme.count, low, high = map(sum, zip(*parts, strict=True))
    if low < high:
        theme.low, theme.high = low, high


def _examples(failures: Sequence[ThemeFailure]) -> list[ThemeFailure]:
    texts = [set(terms(" ".join([*each.reasons, *each.notes, each.response]))) for each in failures]
    by_input: dict[str, ThemeFailure] = {}
    for index in most_typical_first(texts):
        by_input.setdefault(failures[index].input, failures[index])
    return list(by_input.values())[:EXAMPLES]


def _add_concentrations(themes: Sequence[Theme], survey: Survey) -> None:
    tried = []
    for theme in themes:
        units = {id(unit): unit for unit in (survey.unit_at[each.position] for each in theme.failures)}
        sizes = survey.slice_sizes({Test(each.rubric, each.check) for each in theme.failures})
        inside = Counter(piece for unit in units.values() for piece in unit.slices)
        tried += [
            (theme, piece, Overlap(sizes[None], sizes[piece], len(units), inside[piece]))
            for piece in sorted(filter(None, sizes))
        ]
    found = concentrations([overlap for *_, overlap in tried])
    for index in sorted(found, key=found.__getitem__):
        theme, piece, overlap = tried[index]
        if len(theme.concentrations) < MOST_CONCENTRATIONS:
            theme.concentrations.add(
                dimension=piece.dimension,
                value=piece.value,
                cases=overlap.in_both,
                of_cases=overlap.in_group,
                expected_share=overlap.in_slice / overlap.cases,
                p_value=found[index],
            )
