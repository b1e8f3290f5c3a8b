"""Splitting labelled conversations into a part to learn from and a part to grade on."""

from collections.abc import Collection, Mapping

from jurybox_core.digest import digest

SMALLEST_SHARE = 1 / 3


def held_out(
    kinds: Mapping[str, bool | None], learnt: Collection[str] = (), graded: Collection[str] = ()
) -> set[str]:
    """The conversations to hold out: those whose hash is in the upper half.

    `kinds` says whether each conversation's calibration labels all pass, and is None where it has no such
    label. What an earlier tuning `learnt` from or `graded` on stays where it was. If a side is left with
    under a third of the passing or the failing, the free ones nearest the middle cross over.
    """
    settled = {*learnt, *graded}
    held = {each for each in kinds if each in graded or (each not in settled and place(each) >= 0.5)}
    held.difference_update(learnt)
    for kind in True, False:
        alike = {each for each in kinds if kinds[each] is kind}
        fewest = round(len(alike) * SMALLEST_SHARE)
        for short, other in (alike & held, alike - held), (alike - held, alike & held):
            free = sorted(other - settled, key=lambda each: abs(place(each) - 0.5))
            held ^= set(free[: max(0, fewest - len(short))])
    return held


def place(conversation: str) -> float:
    return int(digest("held out", conversation)[:12], 16) / 16**12
