"""What a tuning reads besides its labels: earlier tunings, reviewers' notes and its own calls."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, func, select

from jurybox.suite.settled import rubric_version
from jurybox_proto.review_pb2 import GivenLabel
from jurybox_proto.run_pb2 import RUN_KIND_TUNING
from jurybox_proto.suite_pb2 import Rubric
from jurybox_proto.tuning_pb2 import Tuning
from jurybox_runtime.store.drafts import read_generation
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.store.tables.annotation import labels
from jurybox_runtime.store.tables.gateway import runs
from jurybox_runtime.store.tables.runtime import spend


def tunings_of(connection: Connection, project: str, suite: str, rubric: str) -> list[Tuning]:
    """Whatever their judge, and whether or not they finished."""
    query = select(runs.c.run).filter_by(project=project, suite=suite, kind=RUN_KIND_TUNING)
    found = (
        read_generation(connection, RunKey(project, run)).tuning for run in connection.scalars(query).all()
    )
    return [tuning for tuning in found if tuning.rubric == rubric]


def notes_on(
    connection: Connection, project: str, suite: str, rubric: Rubric, items: Collection[str]
) -> dict[str, list[GivenLabel]]:
    """Each reviewer's latest label, where it has a note."""
    query = select(*labels.c["item", "reviewer", "label", "body"]).filter_by(
        project=project, suite=suite, rubric=rubric.name, rubric_version=rubric_version(rubric)
    )
    query = query.where(labels.c.item.in_(items), labels.c.undo_time.is_(None))
    latest = {
        (item, reviewer.casefold()): GivenLabel(label=label, note=GivenLabel.FromString(body).note)
        for item, reviewer, label, body in connection.execute(query.order_by(labels.c.create_time))
    }
    notes = defaultdict(list)
    for (item, _), given in latest.items():
        if given.note:
            notes[item].append(given)
    return notes


def calls_made(connection: Connection, run: RunKey) -> int:
    return int(connection.scalar(select(func.sum(spend.c.calls)).where(run.owns(spend))) or 0)
