"""Which reports could lend their juries, and whether those juries' tests still hold."""

import time
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from jurybox.errors import InputError, NotFoundError
from jurybox_gateway.runs import read_run
from jurybox_proto.bus_pb2 import Epoch
from jurybox_proto.run_pb2 import (
    RUN_KIND_CALIBRATION,
    RUN_KIND_EVALUATION,
    RUN_STATE_FINISHED,
    RUN_STATE_WAITING_FOR_LABELS,
)
from jurybox_proto.score_pb2 import ScoreRequest
from jurybox_runtime.judges import TEST_LIFETIME_SECONDS
from jurybox_runtime.store.statements import RevisionKey, same_key
from jurybox_runtime.store.tables.aggregator import epochs, progress
from jurybox_runtime.store.tables.gateway import runs

RUNS_SEARCHED = 20

# A run that stopped early may not have reached the gate. An audit's judges cannot be asked.
_GATED = (
    select(progress.c.run, progress.c.revision)
    .select_from(runs.join(progress, same_key(runs, progress)))
    .where(
        runs.c.project == bindparam("project"),
        runs.c.kind.in_([RUN_KIND_EVALUATION, RUN_KIND_CALIBRATION]),
        progress.c.state.in_([RUN_STATE_FINISHED, RUN_STATE_WAITING_FOR_LABELS]),
    )
    # A release's candidate is stored after its baseline. Labels that revise an old run do not make it new.
    .order_by(runs.c.create_time.desc(), progress.c.revision.desc())
    .limit(RUNS_SEARCHED * 10)
)
_OF_SUITE = _GATED.where(runs.c.suite == bindparam("suite"))
_EPOCHS = select(epochs.c.body).where(
    epochs.c.project == bindparam("project"), epochs.c.start_time > bindparam("since")
)


@dataclass(frozen=True)
class Standing:
    # Each run's latest revision that got through the gate, the newest run first.
    revisions: list[RevisionKey]
    current_epochs: set[str]


def read_standing(connection: Connection, project: str, request: ScoreRequest) -> Standing:
    query = _OF_SUITE
    if request.run_id:
        run = read_run(connection, project, request.run_id)
        if request.suite not in ("", run.suite):
            raise InputError(f"Run {run.id} is not of the suite {request.suite!r}. Name only one of them.")
        query = _GATED.where(runs.c.run.in_([run.id, *run.children]))
    latest: dict[str, RevisionKey] = {}
    for run_id, revision in connection.execute(query, {"project": project, "suite": request.suite}):
        latest.setdefault(run_id, RevisionKey(project, run_id, revision))
    if not latest:
        named = f"Run {request.run_id}" if request.run_id else f"The suite {request.suite!r}"
        raise NotFoundError(
            f"{named} has no report with judges that can be asked. Run the suite, or calibrate its judges.",
            reason="NO_REPORT",
        )
    bodies = connection.scalars(_EPOCHS, {"project": project, "since": time.time() - TEST_LIFETIME_SECONDS})
    return Standing(list(latest.values())[:RUNS_SEARCHED], {Epoch.FromString(body).id for body in bodies})
