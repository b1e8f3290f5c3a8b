"""Each project's share of the workers: how many tasks it may have open, whatever it has submitted."""

from sqlalchemy import Connection, func, select

from jurybox_proto.run_pb2 import RUN_STATE_RUNNING
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.store.statements import RunKey, lock, same_key
from jurybox_runtime.store.tables.aggregator import progress
from jurybox_runtime.store.tables.gateway import runs
from jurybox_runtime.store.tables.runtime import work
from jurybox_runtime.work.worker import BATCHES_AT_ONCE

WINDOW = 16


def share_among(projects: int) -> int:
    """One share is always left over, so that one worker has room for the project that comes next."""
    return max(1, BATCHES_AT_ONCE // (projects + 1))


def room_for(run: str, open_tasks: dict[str, int], projects: int) -> int:
    """How many more tasks the run may open. `open_tasks` counts those of its project's runs.

    A third of the share is kept for runs that have none, so a small run starts beside large ones.
    """
    share, taken, own = share_among(projects), sum(open_tasks.values()), open_tasks.get(run, 0)
    bulk = max(1, share * 2 // 3)
    window = min(WINDOW, max(1, bulk // len({run, *open_tasks})))
    return max(min(window - own, bulk - taken), int(own == 0 and taken < share))


def room(connection: Connection, run: RunKey, driver: str, topic: Topic) -> int:
    """Each topic has workers of its own, and so shares of its own."""
    lock(connection, run.project, "share")
    counts = select(work.c.project, work.c.run, func.count()).where(
        work.c.driver == driver, work.c.topic == topic, work.c.run != ""
    )
    rows = connection.execute(counts.group_by(work.c.project, work.c.run)).all()
    open_tasks = {other: count for project, other, count in rows if project == run.project}
    return room_for(run.run, open_tasks, len({run.project, *(row.project for row in rows)}))


def next_in_line(connection: Connection, project: str, driver: str) -> RunKey | None:
    """The project's oldest run that waits for room. A release that waits is left to the sweep."""
    busy = select(work.c.run).where(work.c.project == project)
    waiting = connection.scalar(
        select(runs.c.run)
        .select_from(runs.join(progress, same_key(progress, runs)))
        .where(runs.c.project == project, runs.c.driver == driver, progress.c.state == RUN_STATE_RUNNING)
        .where(runs.c.parent.is_(None), runs.c.children.is_(None), runs.c.run.not_in(busy))
        .order_by(runs.c.update_time)
        .limit(1)
    )
    return RunKey(project, waiting) if waiting else None
