"""The tasks that the generator takes."""

from typing import TYPE_CHECKING

from jurybox.errors import ConflictError
from jurybox_generator import golden
from jurybox_proto.bus_pb2 import Refusal
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.runtime import Runtime, Service
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.rows import Revision
from jurybox_runtime.work.job import Job
from jurybox_runtime.work.recent import RecentRevisions
from jurybox_runtime.work.worker import BATCHES_AT_ONCE, Worker

if TYPE_CHECKING:
    from jurybox_generator.work import OrderWork


def generator(runtime: Runtime, callers: Callers) -> Service:
    database = runtime.database

    def take_order(revision: Revision) -> "OrderWork":
        # Loaded only here, since most commands give no order.
        from jurybox_generator.augmenting import AugmentingWork
        from jurybox_generator.cases import CaseWork
        from jurybox_generator.planting import PlantingWork
        from jurybox_generator.themes.grouping import GroupingWork
        from jurybox_generator.themes.new_cases import TaggingWork, ThemeCaseWork
        from jurybox_generator.tuning.work import TuningWork

        order = revision.spec.order
        kinds: dict[str, type[OrderWork]] = {
            "cases": CaseWork,
            "planting": PlantingWork,
            "augment": AugmentingWork,
            "tuning": TuningWork,
            "themes": GroupingWork,
        }
        if order.themes.HasField("cases"):
            kinds["themes"] = TaggingWork if order.themes.without_model else ThemeCaseWork
        return kinds[order.WhichOneof("kind") or ""](database, callers, revision)

    orders = RecentRevisions(database, take_order)

    async def do(job: Job) -> None:
        if job.task.WhichOneof("kind") in ("import_golden", "approve_golden"):
            await _change_golden(database, job)
        else:
            await (await orders.get(job.key)).do(job)

    return Worker(runtime, Topic.GENERATE, do, BATCHES_AT_ONCE)


async def _change_golden(database: Database, job: Job) -> None:
    project, task = job.key.project, job.task
    try:
        if task.HasField("import_golden"):
            change = await database.write(golden.store_upload, project, job.id, task.import_golden)
        else:
            change = await database.write(golden.approve, project, job.id, task.approve_golden)
    except ConflictError as error:
        job.outcome.refusal.CopyFrom(Refusal(error=type(error).__name__, message=str(error)))
    else:
        job.outcome.golden_change.CopyFrom(change)
