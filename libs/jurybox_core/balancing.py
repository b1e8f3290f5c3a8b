"""Divides whole things evenly in two directions at once."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

Path = tuple[str, ...]


def apportion(count: int, groups: int, weights: Sequence[float]) -> list[list[int]]:
    """For each group, how many things of each of a few kinds it gets.

    Groups differ by at most one. Each kind is less than one from its share, in every group and overall.
    Groups come in only two sizes, so it is enough to round the totals of the larger and of the smaller
    ones, and deal those out. Some pair of roundings always fits (Baranyai's rounding lemma).
    """
    shares = [Fraction(weight) / sum(map(Fraction, weights)) for weight in weights]
    size, larger = divmod(count, groups)

    def misfit(totals: tuple[Sequence[int], Sequence[int]]) -> tuple[bool, float, int]:
        counts = [first + second for first, second in zip(*totals, strict=True)]
        errors = [abs(got - count * share) for got, share in zip(counts, shares, strict=True)]
        # Rounded, so that between equal fits the one that leaves out fewer kinds wins.
        return max(errors) >= 1, round(float(sum(errors)), 6), counts.count(0)

    in_larger = larger * (size + 1)
    best = min(product(_roundings(in_larger, shares), _roundings(count - in_larger, shares)), key=misfit)
    return _dealt(best[0], larger) + _dealt(best[1], groups - larger)


def halves(first: Sequence[Path], second: Sequence[Path]) -> list[int]:
    """0 or 1 for each thing, given its path in two trees. Under any node, the halves differ by at most one.

    Things are paired within each tree, and partners go to opposite halves. That is always possible,
    because two pairings form only chains and even rings. Each of those can go either way round, which
    serves to even out, as far as it can, the labels below the first tree's top level.
    """
    pairings = _partners(first), _partners(second)
    signs: dict[int, int] = {}
    lean = Counter[str]()
    for start in range(len(first)):
        if start in signs:
            continue
        chain, pending = {start: 1}, [start]
        while pending:
            thing = pending.pop()
            for partners in pairings:
                if (partner := partners.get(thing, thing)) not in chain:
                    chain[partner] = -chain[thing]
                    pending.append(partner)
        labels = [(label, sign) for thing, sign in chain.items() for label in first[thing][1:]]
        way = -1 if sum(lean[label] * sign for label, sign in labels) > 0 else 1
        for label, sign in labels:
            lean[label] += way * sign
        signs.update((thing, way * sign) for thing, sign in chain.items())
    return [int(signs[thing] < 0) for thing in range(len(first))]


def _roundings(total: int, shares: Sequence[Fraction]) -> list[tuple[int, ...]]:
    """Every way to round each share of the total up or down that keeps the sum."""
    choices = [sorted({math.floor(total * share), math.ceil(total * share)}) for share in shares]
    return [counts for counts in product(*choices) if sum(counts) == total]


def _dealt(totals: Sequence[int], groups: int) -> list[list[int]]:
    """Each group's hand when the kinds are dealt round like cards, one kind after another."""
    return [
        [
            len(range((group - sum(totals[:kind])) % groups, total, groups))
            for kind, total in enumerate(totals)
        ]
        for group in range(groups)
    ]


def _partners(paths: Sequence[Path]) -> dict[int, int]:
    """Pairs things that share a leaf. The odd ones out are paired a level higher, and so on to the root."""
    partners: dict[int, int] = {}
    single = list(range(len(paths)))
    for depth in range(max(map(len, paths), default=0), -1, -1):
        waiting: dict[Path, int] = {}
        for thing in single:
            node = paths[thing][:depth]
            if (other := waiting.pop(node, None)) is None:
                waiting[node] = thing
            else:
                partners[thing], partners[other] = other, thing
        single = list(waiting.values())
    return partners
