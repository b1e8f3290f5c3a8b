"""The tasks that the annotation service takes."""

import asyncio

from jurybox_annotation import labels
from jurybox_annotation.marking import mark_revision
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.runtime import Runtime, Service
from jurybox_runtime.work.job import Job
from jurybox_runtime.work.worker import Worker

TASKS_AT_ONCE = 2


def annotation(runtime: Runtime) -> Service:
    database = runtime.database

    async def do(job: Job) -> None:
        project, task = job.key.project, job.task
        if task.HasField("import_labels"):
            job.outcome.imported.CopyFrom(
                await database.write(labels.store_import, project, job.id, task.import_labels)
            )
        elif task.HasField("keep_labels"):
            job.outcome.kept.CopyFrom(await database.write(labels.keep, project, task.keep_labels))
        else:
            job.outcome.items_to_calibrate = await asyncio.to_thread(mark_revision, database, job.key)

    return Worker(runtime, Topic.ANNOTATE, do, TASKS_AT_ONCE)
