"""When a model's judges must be tested again: after 30 days, or when another model answers to its name.

Cached votes are keyed by the epoch, so they expire with the test.
"""

import secrets
import time
from collections.abc import Collection

from sqlalchemy import Connection, select, update

from jurybox_proto.bus_pb2 import Epoch, Plan
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.calls.cache import forget_replies
from jurybox_runtime.store.content import model_key
from jurybox_runtime.store.rows import Revision
from jurybox_runtime.store.statements import insert_or_replace, lock
from jurybox_runtime.store.tables.aggregator import epochs

LIFETIME_SECONDS = 30 * 24 * 3600
# A provider that names another model in every reply would otherwise be tested for ever.
MOST_RETESTS = 3


def model_keys(suite: Suite) -> dict[str, str]:
    """The key of each judge's model, for the judges that have one."""
    judges = {name: suite.judges.get(name) for rubric in suite.rubrics for name in rubric.judges}
    return {
        name: model_key(suite.models[judge.model]) for name, judge in judges.items() if judge and judge.model
    }


def add_current(connection: Connection, revision: Revision, plan: Plan) -> None:
    project = revision.key.project
    lock(connection, project, "epochs")
    for model in sorted(set(model_keys(revision.spec.suite).values())):
        row = connection.execute(
            select(epochs).where(epochs.c.project == project, epochs.c.model == model)
        ).first()
        current = row and row.start_time > time.time() - LIFETIME_SECONDS
        plan.epochs[model].CopyFrom(
            Epoch.FromString(row.body) if row and current else _begin(connection, project, model)
        )
        if row and not current:
            forget_replies(connection, project, before=time.time() - 2 * LIFETIME_SECONDS)


def begin_anew(connection: Connection, project: str, plan: Plan) -> None:
    for model in plan.changed_models:
        plan.epochs[model].CopyFrom(_begin(connection, project, model))
        plan.epochs[model].retested = True
    plan.retests += 1
    for name in ("changed_models", "seatings", "scored", "probes"):
        plan.ClearField(name)


def has_changed(epoch: Epoch, served: Collection[str]) -> bool:
    """Whether a test's votes come from several models, other than a mix that a new test has confirmed."""
    return len(served) > 1 and not epoch.retested and not set(served) <= set(epoch.served_models)


def note_served(connection: Connection, project: str, model: str, epoch: Epoch) -> None:
    stored = select(epochs.c.body).where(epochs.c.project == project, epochs.c.model == model)
    if Epoch.FromString(connection.execute(stored).scalar_one()).id == epoch.id:
        body = Epoch(id=epoch.id, served_models=epoch.served_models).SerializeToString()
        connection.execute(
            update(epochs).where(epochs.c.project == project, epochs.c.model == model).values(body=body)
        )


def _begin(connection: Connection, project: str, model: str) -> Epoch:
    epoch = Epoch(id=secrets.token_hex(8))
    row = {"project": project, "model": model, "start_time": time.time(), "body": epoch.SerializeToString()}
    connection.execute(insert_or_replace(connection, epochs), row)
    return epoch
