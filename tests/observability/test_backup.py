"""The manual's backup and restore, as they are written there."""

import os
import re
import subprocess
from pathlib import Path

from tests.observability.observers import ROOT, program
from tests.support.servers import SHORT_LEASE_SECONDS
from tests.support.stand_in import fair_judge, truth_of
from tests.support.team import JURYBOX, cases, clean_environment
from tests.support.waiting import Gate, wait_until


def test_a_run_goes_on_from_a_backup_that_was_taken_in_the_middle_of_it(
    team, stand_in, hosted, nats, postgres
):
    program("pg_dump", "postgresql-client")
    manual = (ROOT / "docs/operations.md").read_text().partition("## Backup and restore")[2]
    backup, restore = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)
    restored = Gate()

    async def held(call):
        await restored.opened()
        return fair_judge(call)

    def follow(steps):
        environment = clean_environment(
            **hosted.settings, PATH=f"{Path(JURYBOX).parent}:{os.environ['PATH']}"
        )
        subprocess.run(["sh", "-ec", steps], cwd=team.folder, env=environment, check=True)

    stand_in.models["a"] = held
    hosted.settings["JURYBOX_LEASE_SECONDS"] = str(SHORT_LEASE_SECONDS)
    (server,) = hosted.serve("")
    team.environment |= hosted.client_settings
    with team.start("run", team.save_suite(), "--out", team.folder / "out") as command:
        wait_until(lambda: stand_in.calls_to("a"))
        command.kill()
    follow(backup)
    server.kill()
    nats.restart_empty()
    hosted.settings["JURYBOX_DATABASE_URL"] = postgres.new_database()
    follow(restore)
    restored.open()
    hosted.serve("")
    team.environment |= hosted.client_settings
    wait_until(lambda: "finished" in team.jurybox("runs").output)
    assert team.reporting("report").labels == {
        (case["id"], "quality"): truth_of(case["input"]) for case in cases(20)
    }
    assert len(stand_in.calls_to("bot")) == 20
