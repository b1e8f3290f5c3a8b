"""The tasks that the judge-runner takes."""

from functools import partial

from jurybox_judge_runner.judging import Judging
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.runtime import Runtime, Service
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.work.job import Job
from jurybox_runtime.work.recent import RecentRevisions
from jurybox_runtime.work.worker import BATCHES_AT_ONCE, Worker


def judge_runner(runtime: Runtime, callers: Callers) -> Service:
    judgings = RecentRevisions(runtime.database, partial(Judging, runtime.database, callers))

    async def do(job: Job) -> None:
        task = job.task
        if task.HasField("assist"):
            from jurybox_judge_runner.assistant import assist  # loads the HTTP client

            await assist(runtime.database, callers, job)
        elif task.HasField("preview"):
            key = RevisionKey(job.key.project, task.preview.run_id, task.preview.revision)
            await (await judgings.get(key)).preview(job)
        else:
            judging = await judgings.get(job.key)
            stages = {"calibrate": judging.calibrate, "probe_judges": judging.probe, "score": judging.score}
            await stages[task.WhichOneof("kind") or ""](job)

    return Worker(runtime, Topic.JUDGE, do, BATCHES_AT_ONCE)
