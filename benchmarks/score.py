"""How long Score takes beyond its slowest judge, embedded and hosted.

Three judges answer after 20, 35 and 50 ms, and two hard checks run first. Every response is new, so
no vote is cached. The time of the slowest judge is taken from the stand-in's own clock.
"""

import asyncio
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from jurybox.api import suite_upload
from jurybox.client import Client
from jurybox_cli.wiring import embedded
from jurybox_proto.record_pb2 import Record
from jurybox_proto.score_pb2 import ScoreRequest
from jurybox_proto.service_pb2 import WatchRunRequest
from jurybox_runtime.settings import Settings
from tests.support.servers import TOKEN, Installation, Nats, Postgres
from tests.support.stand_in import StandIn, fair_judge
from tests.support.team import Team

CALLS = 200
WARM_UP = 5
JUDGE_SECONDS = {"a": 0.02, "b": 0.035, "c": 0.05}


async def measure(name, api, team):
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
    cuts = statistics.quantiles(beyond[WARM_UP:], n=20)
    print(
        f"{name}: median {cuts[9]:.1f} ms, 95th percentile {cuts[18]:.1f} ms, first call {beyond[0]:.0f} ms"
    )


async def main():
    with tempfile.TemporaryDirectory() as name, closing(StandIn()) as stand_in:
        folder = Path(name)
        team = Team(folder, stand_in)
        team.suite["checks"] = [
            {"kind": "forbidden_text", "patterns": ["[TODO]"]},
            {"kind": "length", "max": 500},
        ]
        async with embedded(Settings.from_environment(team.environment)) as api:
            await measure("Embedded", api, team)
        with closing(Nats(folder / "nats")) as nats, closing(Postgres()) as postgres:
            settings = {"JURYBOX_NATS_URL": nats.url, "JURYBOX_DATABASE_URL": postgres.new_database()}
            with closing(Installation(folder, JURYBOX_ALLOWED_HOSTS="127.0.0.1", **settings)) as hosted:
                hosted.serve("collector annotation judge-runner aggregator", "gateway")
                async with Client(hosted.address, TOKEN) as client:
                    await measure("Hosted, over gRPC", client, team)


if __name__ == "__main__":
    asyncio.run(main())
