"""The start of a run's random order, cut into steps of one sample's size."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from jurybox_proto.review_pb2 import QUEUE_KIND_SAMPLE
from jurybox_runtime.store.rows import among
from jurybox_runtime.store.statements import (
    RunKey,
    columns_of,
    execute_all,
    insert_missing,
    insert_or_replace,
)
from jurybox_runtime.store.tables.annotation import drawn, holds, sample_steps

MOST_STEPS = 10
SKIPPED = "skipped"
# A rubric, and the locale that its judges are tested in.
Group = tuple[str, str]


class Drawn(NamedTuple):
    rubric: str
    position: int
    gate_locale: str
    locale: str
    step: int
    priority: int
    item: str

    @property
    def group(self) -> Group:
        return self.rubric, self.gate_locale


def step_name(run: str, step: int) -> str:
    return f"{run}/{step}"


def step_names(connection: Connection, run: RunKey, positions: Collection[int]) -> dict[tuple[int, str], str]:
    query = select(*drawn.c["position", "rubric", "step"]).where(
        run.owns(drawn), among(drawn.c.position, positions)
    )
    return {
        (position, rubric): step_name(run.run, step) for position, rubric, step in connection.execute(query)
    }


def skipped_items(connection: Connection, run: RunKey) -> set[tuple[str, str]]:
    """The rubric and content key of each item of the sample that a reviewer has skipped."""
    query = select(holds.c.rubric, holds.c.item).where(run.owns(holds))
    rows = connection.execute(query.filter_by(queue=QUEUE_KIND_SAMPLE, state=SKIPPED))
    return {(rubric, item) for rubric, item in rows}


def steps_drawn(connection: Connection, run: RunKey) -> dict[Group, int]:
    rows = connection.execute(select(sample_steps).where(run.owns(sample_steps)))
    return defaultdict(lambda: 1, {(row.rubric, row.gate_locale): row.steps for row in rows})


def set_steps(connection: Connection, run: RunKey, group: Group, steps: int) -> None:
    row = columns_of(run) | {"rubric": group[0], "gate_locale": group[1], "steps": steps}
    connection.execute(insert_or_replace(connection, sample_steps), row)


def store_order(connection: Connection, run: RunKey, order: Iterable[Drawn]) -> None:
    connection.execute(delete(drawn).where(run.owns(drawn)))
    execute_all(
        connection, insert_missing(connection, drawn), (columns_of(run) | row._asdict() for row in order)
    )


def read_order(connection: Connection, run: RunKey, ahead: int = 0) -> list[Drawn]:
    """The sample as far as it is drawn or, with `ahead`, the step that many further on."""
    steps = steps_drawn(connection, run)
    query = select(*drawn.c[Drawn._fields]).where(
        run.owns(drawn), drawn.c.step <= max(steps.values(), default=1) + ahead
    )
    rows = map(Drawn._make, connection.execute(query.order_by(drawn.c.priority)))
    if ahead:
        return [row for row in rows if row.step == steps[row.group] + ahead]
    return [row for row in rows if row.step <= steps[row.group]]
