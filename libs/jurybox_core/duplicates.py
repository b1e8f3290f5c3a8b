"""Finds a question that was asked before in nearly the same words."""

from collections import defaultdict
from collections.abc import Iterator

from jurybox_core.gist import Gist, gist_of

_WORDS_FOR_EACH_CHANGE = 8
_NOBODY: frozenset[int] = frozenset()


class NearDuplicates:
    """Two texts nearly repeat each other when, in any order, they have the same numbers and negations,
    and at most one in eight of their words differs, not counting greetings and function words.

    So a short question must keep every word that carries meaning. Synonyms are not known.
    """

    def __init__(self) -> None:
        self._texts: dict[Gist, str] = {}
        self._gists: list[Gist] = []
        self._holders: defaultdict[str | tuple[str, ...], set[int]] = defaultdict(set)

    def add(self, text: str) -> None:
        gist = gist_of(text)
        if gist in self._texts:
            return
        self._texts[gist] = text
        if _changes_allowed(gist):
            place = len(self._gists)
            self._gists.append(gist)
            self._holders[gist.decisive].add(place)
            for term in gist.terms:
                self._holders[term].add(place)

    def find(self, text: str) -> str | None:
        """A held text that this one nearly repeats."""
        gist = gist_of(text)
        if gist in self._texts:
            return self._texts[gist]
        allowed, terms = _changes_allowed(gist), set(gist.terms)
        if not allowed or sum(term not in self._holders for term in terms) > allowed:
            return None
        for held in self._candidates(gist, allowed):
            changes = max(len(terms), len(held.terms)) - len(terms.intersection(held.terms))
            if changes <= min(allowed, _changes_allowed(held)):
                return self._texts[held]
        return None

    def _candidates(self, gist: Gist, changes: int) -> Iterator[Gist]:
        """Deal the terms into one hand more than there are changes, and a match holds some hand whole.

        Each hand gets one of the rarest terms, and only the holders of that term are looked at.
        """
        holders = sorted((self._holders.get(term, _NOBODY) for term in gist.terms), key=len)
        same_decisive = self._holders.get(gist.decisive, _NOBODY)
        for hand in range(changes + 1):
            rarest, *others = sorted([same_decisive, *holders[hand :: changes + 1]], key=len)
            places = iter(rarest)
            for other in others:
                places = filter(other.__contains__, places)
            yield from map(self._gists.__getitem__, places)


def _changes_allowed(gist: Gist) -> int:
    return len(gist.terms) // (_WORDS_FOR_EACH_CHANGE * gist.terms_per_word) * gist.terms_per_word
