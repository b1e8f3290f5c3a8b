"""The knowledge base as the generator sees it: its topics, and which passage each case draws on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from jurybox.knowledge.index import Index
from jurybox.knowledge.terms import terms
from jurybox.language import CERTAIN, LIKELY, Guess, guesses_for, is_detectable, prose_sample
from jurybox.references import CurrentPassages
from jurybox_core.planning import spread
from jurybox_proto.record_pb2 import Passage, Record
from jurybox_runtime.store.knowledge import index_of

MOST_TOPICS = 150
# A few stray pages are not a language's own handbook, and must not take all of its cases.
LEAST_SHARE_OF_LARGEST_LANGUAGE = 0.25
# A word makes three terms, and one word alone is a subject rather than a question.
FEWEST_TERMS, CLEAR_SHARE = 6, 0.8
_PAGE_OR_PART = re.compile(r", page \d+| \(\d+\)$")


def section_of(passage_id: str) -> str:
    """The passages of one heading, whatever their page or part, are one section."""
    return _PAGE_OR_PART.sub("", passage_id)


class Handbook:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages

    def topics(self) -> list[str]:
        """Each heading once. Where they are too many, those of the deepest level go first."""
        paths = [section_of(passage.id).split(" > ") for passage in self.passages]
        topics: list[str] = []
        for depth in range(1, max(map(len, paths), default=0) + 1):
            level = list(dict.fromkeys(" > ".join(path[:depth]) for path in paths))
            if len(level) > MOST_TOPICS:
                deeper = [topic for topic in level if topic.count(" > ") == depth - 1]
                return topics + deeper[:: len(deeper) // max(1, MOST_TOPICS - len(topics)) + 1]
            topics = level
        return topics

    def sources(self, locales: Sequence[str], held: Iterable[Record]) -> list[Passage]:
        """A passage for a case in each of those locales: the least used of those that suit its language."""
        current = CurrentPassages(self.passages)
        uses = Counter(case.fields.get("source") for case in held if not current.is_stale(case))
        cases_by_pool: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for locale, pool in self._pools(list(dict.fromkeys(locales))).items():
            cases_by_pool[pool] += [case for case, each in enumerate(locales) if each == locale]
        chosen = {}
        # Those with the widest choice go last, and fill the gaps that the others leave.
        for pool in sorted(cases_by_pool, key=len):
            cases, passages = cases_by_pool[pool], [self.passages[number] for number in pool]
            for case, number in zip(
                cases, spread(len(cases), [uses[each.id] for each in passages]), strict=True
            ):
                chosen[case] = passages[number]
                uses[passages[number].id] += 1
        return [chosen[case] for case in range(len(locales))]

    def clearly_covers(self, question: str) -> bool:
        """Whether the passage that fits it best has nearly all of its words."""
        asked = set(terms(question))
        if len(asked) < FEWEST_TERMS or not self.passages:
            return False
        best = (self.passages[number] for number in self._index.search(question, 1))
        return any(
            len(asked.intersection(terms(f"{each.id}\n{each.text}"))) >= CLEAR_SHARE * len(asked)
            for each in best
        )

    def _pools(self, locales: list[str]) -> dict[str, tuple[int, ...]]:
        known = list(filter(is_detectable, locales))
        read = [guesses_for(prose_sample(passage.text), known) for passage in self.passages if known]
        return {locale: self._pool([each[locale] for each in read if locale in known]) for locale in locales}

    def _pool(self, guesses: list[Guess]) -> tuple[int, ...]:
        """The passages that suit a locale, from its guess for each. With no guesses, all do."""
        everything = tuple(range(len(self.passages)))
        foreign = {
            number: guess.found
            for number, guess in enumerate(guesses)
            if guess.found and guess.found_chance >= CERTAIN and guess.wanted_chance < LIKELY
        }
        own = sum(guess.wanted_chance >= LIKELY for guess in guesses)
        if own < LEAST_SHARE_OF_LARGEST_LANGUAGE * max(Counter(foreign.values()).values(), default=0):
            return everything
        return tuple(number for number in everything if number not in foreign)

    @cached_property
    def _index(self) -> Index:
        return index_of(self.passages)
