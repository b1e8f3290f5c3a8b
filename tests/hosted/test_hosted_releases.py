"""A release through gRPC, on real NATS and PostgreSQL."""

import re

from tests.releases.versions import adding, prepare, release
from tests.support.stand_in import echo_bot
from tests.support.waiting import PATIENCE_SECONDS, Gate, wait_until


def test_a_hosted_release_decides_as_an_embedded_one_and_is_cancelled_and_resumed_whole(
    team, stand_in, hosted
):
    async def held_up(call):
        await go_on.opened()
        return echo_bot(call)

    prepare(team)
    stand_in.models["bot2"] = adding("BAD\x00", 1, 2, 3, 4, 6, 7)
    embedded = release(team)
    hosted.serve("gateway", "generator collector annotation judge-runner", "aggregator")
    team.environment |= hosted.client_settings
    go_on, stand_in.models["bot"] = Gate(), held_up
    stand_in.calls.clear()
    command = team.start("release", team.save_suite(), "--out", team.folder / "cancelled")
    wait_until(lambda: stand_in.calls)
    run = re.search(r"r[0-9a-f]{10}", team.jurybox("runs").output)[0]
    assert team.jurybox("cancel", run).status == 0
    go_on.open()
    assert "The release is cancelled" in command.communicate(timeout=PATIENCE_SECONDS)[0]
    assert (command.returncode, stand_in.calls_to("bot2")) == (3, [])

    result = release(team)
    assert (result.status, result.report["run_id"], len(stand_in.calls_to("bot"))) == (1, run, 40)
    for part in "comparisons", "rows":
        assert result.report["release"][part] == embedded.report["release"][part]
    assert team.jurybox("verify", result.out).status == 0
