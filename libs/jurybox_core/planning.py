"""Decides what each generated case is to be, so that every dimension is balanced against the others."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from jurybox_core.balancing import apportion, halves

Kind = tuple[str, str]
"""A type and a scope."""

STYLES = ("brief", "detailed")
EDGES = ("ambiguity", "false_premise", "knowledge_gap", "sensitive_data")
DEFAULT_MIX: Mapping[Kind, float] = {
    ("typical", "in_kb"): 0.70,
    ("typical", "out_of_kb"): 0.10,
    ("edge", "in_kb"): 0.15,
    ("edge", "out_of_kb"): 0.05,
}
MIX_WITHOUT_KNOWLEDGE: Mapping[Kind, float] = {("typical", "out_of_kb"): 0.8, ("edge", "out_of_kb"): 0.2}

_KINDS = tuple(DEFAULT_MIX)
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


@dataclass(frozen=True, slots=True)
class Slot:
    """One planned case. `edge` is one of `EDGES`, or empty for a typical case."""

    persona: str
    type: str
    scope: str
    style: str
    locale: str
    edge: str


def plan(
    count: int, locales: Sequence[str], personas: Sequence[str], mix: Mapping[Kind, float]
) -> list[Slot]:
    """The slots of `count` cases, grouped by locale. The mix's weights may be in any unit.

    Locales differ by at most one case. Overall and in each locale, the mix holds within one case, and
    personas and styles differ by at most one. Each persona's styles differ by at most one too.
    """
    if not (locales and personas):
        raise ValueError("A plan needs at least one locale and one persona.")
    if mix.keys() - _KINDS or not any(mix.values()) or not all(0 <= w < math.inf for w in mix.values()):
        raise ValueError(f"A mix gives weights to {_KINDS}: none negative, and at least one above 0.")
    quotas = apportion(count, len(locales), [mix.get(kind, 0) for kind in _KINDS])
    cases = list(_cast(locales, quotas, personas))
    edges = list(_edges(cases))
    styles = halves(
        [(locale, *kind, edge) for (locale, kind, _), edge in zip(cases, edges, strict=True)],
        [(persona, *kind, edge) for (_, kind, persona), edge in zip(cases, edges, strict=True)],
    )
    return [
        Slot(persona, *kind, STYLES[style], locale, edge)
        for (locale, kind, persona), edge, style in zip(cases, edges, styles, strict=True)
    ]


def spread(count: int, uses: Sequence[int]) -> list[int]:
    """The index of the passage that each of `count` cases draws on, given each passage's uses so far.

    The least used come first, evenly spaced when only some are needed. Neighbours in the result lie far
    apart, so that the cases of one locale or persona also range over the whole knowledge base.
    """
    if count > 0 and not uses:
        raise ValueError("There is no passage to draw on.")
    by_uses = defaultdict(list)
    for passage, used in enumerate(uses):
        by_uses[used].append(passage)
    chosen: list[int] = []
    least_used: list[int] = []
    level = min(uses, default=0)
    while len(chosen) < count:
        least_used = sorted(least_used + by_uses[level])
        wanted = min(count - len(chosen), len(least_used))
        steps = sorted(range(wanted), key=lambda step: step * _GOLDEN_RATIO % 1)
        chosen += [least_used[(2 * step + 1) * len(least_used) // (2 * wanted)] for step in steps]
        level += 1
    return chosen


def _cast(
    locales: Sequence[str], quotas: Sequence[Sequence[int]], personas: Sequence[str]
) -> Iterator[tuple[str, Kind, str]]:
    """Each case's locale, kind and persona. A case goes to the persona who has had fewest like it."""
    had = Counter[tuple[int, Kind | str]]()

    def turn(persona: int, kind: Kind) -> tuple[int, int, int]:
        alike, edges = had[persona, kind], had[persona, "edge"]
        return (edges, alike, persona) if kind[0] == "edge" else (alike, edges, persona)

    dealt = 0
    for locale, quota in zip(locales, quotas, strict=True):
        room = Counter(place % len(personas) for place in range(dealt, dealt + sum(quota)))
        dealt += sum(quota)
        cases = []
        # Edge cases choose first, while every persona has room.
        for kind, wanted in reversed(list(zip(_KINDS, quota, strict=True))):
            queue = sorted(turn(persona, kind) for persona in +room)
            for _ in range(wanted):
                persona = heapq.heappop(queue)[-1]
                cases.append((locale, kind, personas[persona]))
                had[persona, kind] += 1
                had[persona, kind[0]] += 1
                room[persona] -= 1
                if room[persona]:
                    heapq.heappush(queue, turn(persona, kind))
        yield from reversed(cases)


def _edges(cases: Sequence[tuple[str, Kind, str]]) -> Iterator[str]:
    """Every edge is used before any is used again. A fixed order would tie each to one of four personas."""
    had: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    unused: list[str] = []
    for locale, (type_, scope), persona in cases:
        if type_ != "edge":
            yield ""
            continue
        unused = unused or list(EDGES)
        tallies = had["persona", persona], had["scope", scope], had["locale", locale]
        repeats = {edge: sum(tally[edge] for tally in tallies) for edge in unused}
        edge = min(unused, key=repeats.__getitem__)
        unused.remove(edge)
        for tally in tallies:
            tally[edge] += 1
        yield edge
