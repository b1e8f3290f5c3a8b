"""The tasks that the annotation service takes."""

import asyncio
from contextlib import suppress

from sqlalchemy import Connection

from jurybox.errors import InputError, UnavailableError
from jurybox_annotation import importing
from jurybox_annotation.marking import mark_revision
from jurybox_annotation.reviewing.answers import ANSWERS
from jurybox_annotation.reviewing.call import Call
from jurybox_proto.bus_pb2 import Refusal, ReviewReply
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.runtime import Runtime, Service
from jurybox_runtime.work.job import Job
from jurybox_runtime.work.worker import Worker

# Room for reviewers' calls, however many runs are waiting to draw their samples.
TASKS_AT_ONCE = 100
SAMPLES_AT_ONCE = 2


def annotation(runtime: Runtime) -> Service:
    database, sampling = runtime.database, asyncio.Semaphore(SAMPLES_AT_ONCE)

    async def do(job: Job) -> None:
        project, task = job.key.project, job.task
        if task.HasField("review"):
            await _answer(runtime, job)
        elif task.HasField("import_labels"):
            job.outcome.imported.CopyFrom(
                await database.write(importing.store_import, project, job.id, task.import_labels)
            )
        elif task.HasField("keep_labels"):
            job.outcome.kept.CopyFrom(await database.write(importing.keep, project, task.keep_labels))
        else:
            async with sampling:
                job.outcome.items_to_calibrate = await asyncio.to_thread(
                    mark_revision, database, job.key, early=task.plan.early
                )

    return Worker(runtime, Topic.ANNOTATE, do, TASKS_AT_ONCE)


async def _answer(runtime: Runtime, job: Job) -> None:
    answer = ANSWERS[job.task.review.name]

    def answered(connection: Connection) -> Call:
        call = Call(connection, runtime, job.key.project, job.id)
        response = answer.function(call, answer.request.FromString(job.task.review.request))
        job.outcome.reply.CopyFrom(ReviewReply(response=response.SerializeToString(), revise=call.revise))
        return call

    try:
        call = await (runtime.database.write if answer.writes else runtime.database.read)(answered)
    except InputError as error:
        job.outcome.refusal.CopyFrom(Refusal(error=type(error).__name__, message=str(error)))
        return
    for notice in call.notices:
        with suppress(UnavailableError):  # the label is stored, and the sweep will announce its task
            await runtime.bus.publish(*notice)
