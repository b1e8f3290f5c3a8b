"""Telling the cases whose source was never retrieved from those that had it and still failed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict

from sqlalchemy import Connection, select

from jurybox_aggregator.census import Census, PageVotes
from jurybox_aggregator.sources import Search, search, sources_of
from jurybox_core.retrieval import MISSED, RETRIEVED, UNKNOWN, names, recall
from jurybox_proto.retrieval_pb2 import Recall, RetrievalCounts, RetrievalResult
from jurybox_proto.run_pb2 import RunSpec
from jurybox_runtime.store.rows import Outline, Row, all_rows
from jurybox_runtime.store.statements import RunKey, Values
from jurybox_runtime.store.tables.collector import responses

_OUTCOMES = ("passed", "failed", "undecided")


class Retrieval:
    """Looks for every source before it counts any, and keeps one byte for each case."""

    def __init__(self, connection: Connection, run: RunKey, spec: RunSpec) -> None:
        target = spec.suite.targets.get(spec.target)
        # Where one file is both the cases and the responses, its context is only what the target retrieved.
        self._may_be_one_file = bool(target and target.recorded and spec.suite.cases in ("", target.recorded))
        self._searches = bytearray()
        self._ids_match = False
        self._counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._conversations: dict[str, Counter[str]] = defaultdict(Counter)
        reported = select(responses.c.position).where(
            run.owns(responses), responses.c.context_source == "target"
        )
        reports = target and (target.http.context or connection.execute(reported.limit(1)).first())
        if reports and not spec.pairs_of:
            self._searches.extend(map(self._search, all_rows(connection, run)))

    def add(self, census: Census, outline: Outline, votes: PageVotes) -> list[Values]:
        """Count the case here and in the census, whose rows come back with what was found."""
        if not (found := self._found(outline.position)):
            return [{**row, "retrieval": None} for row in census.add(outline, votes)]
        before = [census.overall[outcome] for outcome in _OUTCOMES]
        rows = census.add(outline, votes)
        for outcome, count in zip(_OUTCOMES, before, strict=True):
            self._counts[outline.locale][found, outcome] += census.overall[outcome] - count
        if found != UNKNOWN:
            self._conversations[outline.locale][outline.conversation or ""] += 1
        return [{**row, "retrieval": found} for row in rows]

    def results(self) -> Iterator[RetrievalResult]:
        for locale, counts in sorted(self._counts.items()):
            retrieved, missed, unknown = (_counts_of(counts, each) for each in (RETRIEVED, MISSED, UNKNOWN))
            sizes = self._conversations[locale]
            rate = recall(retrieved.cases, [*[1] * sizes[""], *(sizes[name] for name in sizes if name)])
            yield RetrievalResult(
                locale=locale,
                recall=Recall(**asdict(rate)) if rate else None,
                retrieved=retrieved,
                missed=missed,
                unknown=unknown.cases,
            )

    def notes(self) -> Iterator[str]:
        if Search.NO_SUCH_ID in self._searches and not self._ids_match:
            yield (
                "No passage of the target's has an id that any case names as its source, so those cases are "
                "left out of recall. Name sources as the target does, or give each one's text as the context."
            )

    def _search(self, row: Row) -> int:
        case, response = row.case.record, row.response
        passages = response.context if response and response.reports_context else None
        is_targets = self._may_be_one_file and passages is not None and passages == case.context
        if not (sources := sources_of(case, with_context=not is_targets)):
            return 0
        if passages is None or not row.outline.item:
            return Search.IMPOSSIBLE
        self._ids_match = self._ids_match or any(names(a.id, b.id) for a in sources for b in passages)
        return min(search(source, passages) for source in sources)

    def _found(self, position: int) -> str:
        if position >= len(self._searches) or not (searched := self._searches[position]):
            return ""
        if searched == Search.FOUND:
            return RETRIEVED
        missed = searched == Search.NO_SUCH_TEXT or (searched == Search.NO_SUCH_ID and self._ids_match)
        return MISSED if missed else UNKNOWN


def _counts_of(counts: Counter[tuple[str, str]], found: str) -> RetrievalCounts:
    by_outcome = {outcome: counts[found, outcome] for outcome in _OUTCOMES}
    return RetrievalCounts(cases=sum(by_outcome.values()), **by_outcome)
