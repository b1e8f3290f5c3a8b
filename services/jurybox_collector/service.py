"""The tasks that the collector takes."""

from jurybox_collector.collection import Collection
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.runtime import Runtime, Service
from jurybox_runtime.work.job import Job
from jurybox_runtime.work.recent import RecentRevisions
from jurybox_runtime.work.worker import BATCHES_AT_ONCE, Worker


def collector(runtime: Runtime, callers: Callers) -> Service:
    database = runtime.database
    collections = RecentRevisions(
        database, lambda revision: Collection(database, callers, revision.key, revision.spec)
    )

    async def do(job: Job) -> None:
        if job.task.HasField("probe"):
            collection = Collection(database, callers, job.key, job.task.probe.spec)
            job.outcome.probe.CopyFrom(await collection.probe(job, job.task.probe.record))
        else:
            collection = await collections.get(job.key)
            await (collection.screen if job.task.HasField("screen") else collection.collect)(job)

    return Worker(runtime, Topic.COLLECT, do, BATCHES_AT_ONCE)
