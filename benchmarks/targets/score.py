"""How long Score takes beyond its slowest judge, embedded and hosted.

Three judges answer after 20, 35 and 50 ms, and two hard checks run first. Every response is new, so
no vote is cached. The time of the slowest judge is taken from the stand-in's own clock.
"""

import asyncio
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.targets.rows import Row
from benchmarks.targets.tools import hosted
from jurybox.api import suite_upload
from jurybox.client import Client
from jurybox_cli.wiring import embedded
from jurybox_proto.record_pb2 import Record
from jurybox_proto.score_pb2 import ScoreRequest
from jurybox_proto.service_pb2 import WatchRunRequest
from jurybox_runtime.settings import Settings
from tests.support.servers import TOKEN
from tests.support.stand_in import StandIn, fair_judge
from tests.support.team import Team

CALLS = 200
WARM_UP = 5
JUDGE_SECONDS = {"a": 0.02, "b": 0.035, "c": 0.05}


async def _beyond_slowest(api, team) -> float:
    """The 95th percentile, in milliseconds."""
    taken = []

    async def judge(call):
        start = time.perf_counter()
        await asyncio.sleep(JUDGE_SECONDS[call.model])
        taken.append(time.perf_counter() - start)
        return fair_judge(call)

    run = (await api.submit_run(suite_upload(team.save_suite()))).run
    async for _ in api.watch_run(WatchRunRequest(run_id=run.id)):
        pass
    team.stand_in.models |= dict.fromkeys(JUDGE_SECONDS, judge)
    beyond = []
    for number in range(WARM_UP + CALLS):
        record = Record(input="How much leave do I get?", response=f"You get {number} days.", locale="en")
        taken.clear()
        start = time.perf_counter()
        scored = await api.score(ScoreRequest(suite=run.suite, record=record))
        beyond.append((time.perf_counter() - start - max(taken)) * 1000)
        assert scored.passed
    return statistics.quantiles(beyond[WARM_UP:], n=20)[-1]


async def _embedded_and_hosted() -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as name, closing(StandIn()) as stand_in:
        team = Team(Path(name), stand_in)
        team.suite["checks"] = [
            {"kind": "forbidden_text", "patterns": ["[TODO]"]},
            {"kind": "length", "max": 500},
        ]
        async with embedded(Settings.from_environment(team.environment)) as api:
            in_process = await _beyond_slowest(api, team)
        with hosted(team.folder, judge_runners=1) as site:
            async with Client(site.installation.address, TOKEN) as client:
                return in_process, await _beyond_slowest(client, team)


def score() -> Iterator[Row]:
    in_process, over_grpc = asyncio.run(_embedded_and_hosted())
    result = f"{in_process:.1f} ms embedded, and {over_grpc:.1f} ms hosted over gRPC"
    measure = "`Score`, beyond the slowest judge, at the 95th percentile"
    yield Row(measure, "20 ms", result, max(in_process, over_grpc) < 20)
