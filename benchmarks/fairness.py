"""How long a 50-case run takes to start behind another project's work.

It is timed from the start of its submission to the first response that a watch shows. One is submitted
after another for as long as the other project is busy, and each is filed under what that project was doing.
Usage: python -m benchmarks.fairness [sqlite|hosted] [CASES]
"""

import json
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from benchmarks.stand_in import stand_in
from jurybox.phrases import word_for
from jurybox.sync_client import SyncClient
from jurybox_proto import service_pb2 as api
from jurybox_proto.projects_pb2 import CreateProjectRequest
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RUN_STATE_RUNNING, STAGE_COLLECTING, RunSpec, Stage
from jurybox_proto.suite_pb2 import Model, Rubric, Suite, Target
from tests.support.servers import TOKEN, Installation, Nats, Postgres

MANY_RUNS = 50
PAUSE_SECONDS = 0.3


def upload(url: str, count: int) -> Iterator[api.SubmitRunRequest]:
    """Its judge has no labels, so it is tested on the sample and the run then reports."""
    models = {name: Model(base_url=url, model=name, concurrency=32) for name in ("bot", "judge")}
    rubric = Rubric(name="quality", criteria="The response is right.", judges=["judge"])
    suite = Suite(name="fairness", models=models, targets={"bot": Target(model="bot")}, rubrics=[rubric])
    yield api.SubmitRunRequest(spec=RunSpec(suite=suite, target="bot"), fresh=True)
    for start in range(0, count, 2000):
        numbers = range(start, min(start + 2000, count))
        yield api.SubmitRunRequest(
            cases=[Record(id=str(n), input=f"How much leave has {n}?") for n in numbers]
        )
    yield api.SubmitRunRequest(last=True)


def submit_large(address: str, url: str, runs: int, count: int) -> None:
    with SyncClient(address, TOKEN, "large") as client:
        for _ in range(runs):
            client.submit_run(upload(url, count))


def seconds_to_start(client: SyncClient, url: str) -> float:
    start = time.perf_counter()
    run = client.submit_run(upload(url, 50)).run
    seconds = None
    for change in client.watch_run(api.WatchRunRequest(run_id=run.id)):
        if change.run.done or change.run.stage > STAGE_COLLECTING or change.run.state != RUN_STATE_RUNNING:
            seconds = seconds or time.perf_counter() - start
    return seconds or 0


def measure(small: SyncClient, url: str, doing: Callable[[], str]) -> dict[str, dict[str, float]]:
    times = defaultdict(list)
    while stage := doing():
        times[stage].append(seconds_to_start(small, url))
        time.sleep(PAUSE_SECONDS)
    return {
        stage: {"runs": len(each), "median_s": round(median(each), 2), "slowest_s": round(max(each), 2)}
        for stage, each in times.items()
    }


def main(kind: str = "sqlite", cases: str = "100000") -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = f"{stack.enter_context(stand_in())}/v1"
        settings, groups = {"JURYBOX_ALLOWED_HOSTS": "127.0.0.1"}, [""]
        if kind == "hosted":
            settings["JURYBOX_NATS_URL"] = stack.enter_context(closing(Nats(folder / "nats"))).url
            settings["JURYBOX_DATABASE_URL"] = stack.enter_context(closing(Postgres())).new_database()
            groups = ["gateway", "collector", "annotation", "judge-runner generator", "aggregator"]
        server = stack.enter_context(closing(Installation(folder, **settings)))
        server.serve(*groups)
        small = stack.enter_context(SyncClient(server.address, TOKEN))
        small.create_project(CreateProjectRequest(project="large"))
        large = stack.enter_context(SyncClient(server.address, TOKEN, "large"))
        seconds_to_start(small, url)  # loads what a server loads only once
        pool = stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
        for runs, count in (1, int(cases)), (MANY_RUNS, int(cases) // MANY_RUNS // 2):
            stored = pool.submit(submit_large, server.address, url, runs, count)

            def doing(is_stored: Callable[[], bool] = stored.done, runs: int = runs) -> str:
                if not is_stored():
                    return "storing"
                running = [
                    run
                    for run in large.list_runs(api.ListRunsRequest()).runs
                    if run.state == RUN_STATE_RUNNING
                ]
                return "" if not running else word_for(Stage, running[0].stage) if runs == 1 else "running"

            print(
                json.dumps({"behind": f"{runs} x {count:,} cases", **measure(small, url, doing)}), flush=True
            )
            stored.result()


if __name__ == "__main__":
    main(*sys.argv[1:])
