"""What a suite's cases cover: each dimension, and each passage of the knowledge base."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from jurybox.errors import InputError
from jurybox.references import CurrentPassages
from jurybox.selection import DIMENSIONS
from jurybox_gateway.intake import rows
from jurybox_gateway.intake.knowledge import Knowledge
from jurybox_proto.golden_pb2 import APPROVAL_APPROVED, APPROVAL_PENDING, Coverage
from jurybox_proto.record_pb2 import Record
from jurybox_proto.service_pb2 import MeasureCoverageRequest
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.store.golden import GoldenSet
from jurybox_runtime.store.knowledge import index_of

if TYPE_CHECKING:
    from jurybox.knowledge.index import Index


class CoverageMeter:
    def __init__(self, suite: Suite, rejected: set[str]) -> None:
        self._suite = suite
        self._knowledge = Knowledge()
        self._coverage = Coverage()
        self._ids = set(rejected)  # those not to count, or not again
        self._touched: set[str] = set()
        self._counts: dict[str, Counter[str]] = {name: Counter() for name in ("locale", *DIMENSIONS)}
        # A planned value that no case has is the gap most worth seeing.
        self._counts["locale"].update(dict.fromkeys(suite.application.locales, 0))
        self._counts["persona"].update({persona.name: 0 for persona in suite.personas})

    def add(self, part: MeasureCoverageRequest) -> None:
        if part.documents and self._coverage.approved:
            raise InputError("The documents must come before the cases.")
        for document in part.documents:
            self._knowledge.add(document)
        for case in part.cases:
            self._count(case, pending=False)

    def finish(self, connection: Connection, project: str) -> Coverage:
        for case, approval in GoldenSet(project, self._suite.name).cases(
            connection, APPROVAL_APPROVED, APPROVAL_PENDING
        ):
            self._count(case, pending=approval == APPROVAL_PENDING)
        for dimension, counts in self._counts.items():
            for value, cases in counts.most_common() if set(counts) - {""} else []:
                self._coverage.dimensions.add(dimension=dimension, value=value, cases=cases)
        places = defaultdict(list)
        for document, passage in zip(self._knowledge.documents, self._knowledge.passages, strict=True):
            places[document].append(passage.id)
        for document, ids in places.items():
            self._coverage.documents.add(
                name=document,
                passages=len(ids),
                untouched=[each for each in ids if each not in self._touched],
            )
        return self._coverage

    def _count(self, case: Record, *, pending: bool) -> None:
        if case.id and case.id in self._ids:
            return
        self._ids.add(case.id)
        self._coverage.pending += pending
        self._coverage.approved += not pending
        self._counts["locale"][case.locale or rows.default_locale(self._suite)] += 1
        for dimension in DIMENSIONS:
            self._counts[dimension][case.fields.get(dimension, "")] += 1
        if self._current.is_stale(case):
            self._coverage.stale.append(case.id)
        elif (source := case.fields.get("source", "")) in self._places:
            self._touched.add(source)
        elif len(self._touched) < len(self._places) and case.fields.get("scope") != "out_of_kb":
            # A case that names no source touches the passage that fits it best.
            best = self._index.search(f"{case.input}\n{case.reference}", 1)
            self._touched.update(self._knowledge.passages[number].id for number in best)

    @cached_property
    def _current(self) -> CurrentPassages:
        return CurrentPassages(self._knowledge.passages)

    @cached_property
    def _places(self) -> set[str]:
        return {passage.id for passage in self._knowledge.passages}

    @cached_property
    def _index(self) -> "Index":
        return index_of(self._knowledge.passages)
