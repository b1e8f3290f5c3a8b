"""Which rows a sheet of planted failures has, so that nothing on it tells the two kinds apart.

Rubrics share one random order, so a real response often stands under several of them. Each rewrite
therefore stands under the same rubrics as some real response does, and no question is of both kinds.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from sqlalchemy import Connection, select

from jurybox_proto.generation_pb2 import Draft
from jurybox_proto.item_pb2 import ITEM_STATUS_HUMAN
from jurybox_proto.record_pb2 import Record
from jurybox_proto.report_pb2 import RubricResult
from jurybox_runtime.store.content import as_judged, conversation_key
from jurybox_runtime.store.drafts import DraftState
from jurybox_runtime.store.rows import read_rows
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.aggregator import results

MOST_CHARACTERS = 20_000
# Some responses are empty, too long, or answer a question that is on the sheet already.
CANDIDATES_PER_REWRITE = 3


@dataclass(frozen=True)
class _Need:
    """One rubric in one locale. Its rows are positions in the run, and `unseen` is in the random order."""

    rubric: str
    count: int
    sample_unlabelled: int
    unseen: list[int]
    seen: list[int]


@dataclass(frozen=True)
class _Row:
    state: DraftState
    draft: Draft
    copy_of: Draft | None = None


def sheet_drafts(
    connection: Connection, key: RevisionKey, counts: Sequence[tuple[RubricResult, int]]
) -> list[tuple[DraftState, Draft]]:
    needs = defaultdict(list)
    for result, count in counts:
        needs[result.locale].append(_need(connection, key, result, count))
    rows = [row for in_locale in needs.values() for row in _rows(connection, key, in_locale)]
    # Slots become the sheet's order and its keys, which must give nothing away.
    random.SystemRandom().shuffle(rows)
    slots = {id(row.draft): slot for slot, row in enumerate(rows)}
    for row in rows:
        if row.copy_of is not None:
            row.draft.copy_of = slots[id(row.copy_of)]
    return [(row.state, row.draft) for row in rows]


def _need(connection: Connection, key: RevisionKey, result: RubricResult, count: int) -> _Need:
    here = select(results.c.position).where(
        key.owns(results), results.c.rubric == result.name, results.c.locale == result.locale
    )
    unseen = here.where(results.c.priority.is_not(None)).order_by(results.c.priority)
    seen = here.where(results.c.priority.is_(None), results.c.status == ITEM_STATUS_HUMAN)
    return _Need(
        result.name,
        count,
        result.calibration.sample_unlabelled,
        list(connection.scalars(unseen)),
        list(connection.scalars(seen.order_by(results.c.position))),
    )


def _rows(connection: Connection, key: RevisionKey, needs: list[_Need]) -> Iterator[_Row]:
    count, real, spare = _divide(needs)
    spare = spare[: CANDIDATES_PER_REWRITE * count]
    records = {
        row.outline.position: row.record() for row in read_rows(connection, key.of_run, {*real, *spare})
    }
    asked = {conversation_key(records[position]) for position in real}
    sources = []
    for record in (records[position] for position in spare):
        if 0 < len(record.response.strip()) <= MOST_CHARACTERS and conversation_key(record) not in asked:
            asked.add(conversation_key(record))
            sources.append(record)
    if not sources:
        return
    for position, rubrics in real.items():
        for rubric in rubrics:
            yield _Row(
                DraftState.ACCEPTED, Draft(record=_shown(records[position], rubric), position=position)
            )
    patterns = random.sample(list(real.values()), len(real))
    # Rubrics take turns, so that they share a shortage.
    turns = [(tactic, need.rubric) for tactic in range(count) for need in needs if tactic < need.count]
    for (tactic, rubric), source in zip(turns[:count], sources, strict=False):
        if pattern := next((rubrics for rubrics in patterns if rubric in rubrics), None):
            patterns.remove(pattern)
            rewrite = Draft(record=_shown(source, rubric), original=source.response.strip(), tactic=tactic)
            yield _Row(DraftState.OPEN, rewrite)
            for other in set(pattern) - {rubric}:
                yield _Row(DraftState.AWAITS_COPY, Draft(record=_shown(source, other)), copy_of=rewrite)


def _divide(needs: list[_Need]) -> tuple[int, dict[int, list[str]], list[int]]:
    """How many to plant, the real rows with their rubrics, and the rows that may be rewritten.

    Real rows are the next that reviewers would be given anyway, or with none left, labelled ones again.
    The others come from the far end, so that a reviewer is unlikely ever to meet their originals.
    """
    far_first = [need.unseen[::-1] + need.seen for need in needs]
    everything = list(dict.fromkeys(at for turn in zip_longest(*far_first) for at in turn if at is not None))
    for count in range(min(sum(need.count for need in needs), len(everything) // 2), 0, -1):
        for most_real in len(everything) - count, count:
            real = defaultdict(list)
            for need in needs:
                for position in (need.unseen + need.seen)[
                    : min(max(count, need.sample_unlabelled), most_real)
                ]:
                    real[position].append(need.rubric)
            if len(spare := [position for position in everything if position not in real]) >= count:
                return count, real, spare
    return 0, {}, []


def _shown(record: Record, rubric: str) -> Record:
    """Nothing but what is to be judged: an id or a latency could tell the two kinds apart."""
    shown = as_judged(record)
    shown.response, shown.rubric = record.response.strip(), rubric
    return shown
