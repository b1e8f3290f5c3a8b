"""Drills that take away what Jurybox depends on: NATS, PostgreSQL or the models' provider."""

import asyncio
import signal
import time
from collections.abc import Callable

import nats

from drills.checks import DrillError, require
from drills.deployments import Clustered, Hosted
from drills.stand_in import JUDGES, TARGET
from drills.trial import Trial
from jurybox_runtime.bus.jetstream import STREAM
from tests.support.servers import Postgres


def restart_nats(trial: Trial[Hosted]) -> None:
    (node,) = trial.deployment.nodes
    _outage(trial, node.close, node.start)


def wipe_nats(trial: Trial[Hosted]) -> None:
    (node,), moment = trial.deployment.nodes, trial.moment(TARGET, *JUDGES)
    with trial.running(), moment:
        node.process.kill()
        node.restart_empty()


def kill_nats_leader(trial: Trial[Clustered]) -> None:
    """The stream's leader stays dead until the run has finished."""
    nodes, moment = trial.deployment.nodes, trial.moment(TARGET, *JUDGES)
    with trial.running(), moment:
        leader = nodes[asyncio.run(_leader(nodes[0].url))]
        leader.process.kill()
    successor = nodes[asyncio.run(_leader(next(node.url for node in nodes if node is not leader)))]
    require(successor is not leader, "No other node took the lead.")
    leader.start()


def restart_postgres(trial: Trial[Hosted]) -> None:
    _shut_down_postgres(trial, Postgres.FAST)


def crash_postgres(trial: Trial[Hosted]) -> None:
    _shut_down_postgres(trial, Postgres.IMMEDIATE)


def short_outage(trial: Trial[Hosted]) -> None:
    stand_in = trial.scene.stand_in
    _outage(trial, lambda: stand_in.go_down(True), lambda: stand_in.go_down(False))
    require(stand_in.turned_away, "No call met the outage.")
    trial.note = f"{stand_in.turned_away:,} requests met a 503"


def long_outage(trial: Trial[Hosted]) -> None:
    """It lasts until the run has paused. Then the same command resumes it."""
    stand_in, moment = trial.scene.stand_in, trial.moment(TARGET, *JUDGES)
    with trial.running():
        with moment:
            stand_in.go_down(True)
        trial.command.expect(3, saying="The run is paused")
        stand_in.go_down(False)
        trial.resume()
    trial.note = f"{stand_in.turned_away:,} requests met a 503"


def _shut_down_postgres(trial: Trial[Hosted], way: signal.Signals) -> None:
    postgres = trial.deployment.postgres
    _outage(trial, lambda: postgres.shut_down(way), postgres.start)


def _outage(trial: Trial[Hosted], begin: Callable[[], None], end: Callable[[], None]) -> None:
    """It outlasts every lease, and a call's tries. The reply that was held back arrives in it."""
    moment = trial.moment(TARGET, *JUDGES)
    with trial.running():
        with moment:
            begin()
        time.sleep(trial.scene.lease_seconds + 2)
        end()


async def _leader(url: str) -> int:
    async with await nats.connect(url) as client:
        cluster = (await client.jetstream().stream_info(STREAM)).cluster
    if not (cluster and cluster.leader and len(cluster.replicas or ()) == 2):
        raise DrillError("The stream has no leader among three nodes.")
    return int(cluster.leader)
