"""Backups, taken and restored as the manual says. Every run that the drills have made so far is read back."""

import hashlib
import os
import re
import shutil
import subprocess
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from drills.checks import Findings, require
from drills.commands import Command
from drills.deployments import Embedded, Hosted
from drills.scene import MAIN
from drills.stand_in import JUDGES, TARGET
from drills.trial import D, Trial
from jurybox.errors import NotFoundError
from jurybox.sync_client import SyncClient
from jurybox_gateway.exports.reports import REPORT_FILES
from jurybox_proto.export_pb2 import ExportReportRequest
from jurybox_proto.projects_pb2 import ListProjectsRequest
from jurybox_proto.service_pb2 import ListRunsRequest
from tests.support.servers import TOKEN, Installation, Nats, Postgres
from tests.support.team import JURYBOX, clean_environment

MANUAL = Path(__file__).parents[1] / "docs" / "operations.md"


def backup_postgres(trial: Trial[Hosted]) -> None:
    """The dump is taken in mid-run, and restored to other servers. That run must finish there too."""
    original, stack, moment = trial.deployment.installation, trial.stack, trial.moment(TARGET, *JUDGES)
    section = MANUAL.read_text().partition("## Backup and restore")[2]
    backup, restore = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    release = _release(trial)
    earlier = _every_run(original)
    with trial.running(), moment:
        labels = trial.labeller.wait_for_another()
        _follow(backup, trial.folder, original.settings)
    calls = Counter(trial.calls)
    servers = {
        "JURYBOX_DATABASE_URL": stack.enter_context(closing(Postgres())).new_database(),
        "JURYBOX_NATS_URL": stack.enter_context(closing(Nats(trial.folder / "nats"))).url,
        "JURYBOX_GRPC_PORT": "0",
    }
    restored = stack.enter_context(closing(Installation(trial.folder, **original.settings | servers)))
    _follow(restore, trial.folder, restored.settings)
    restored.serve("")
    settings, out = restored.client_settings | {"JURYBOX_PROJECT": trial.name}, trial.folder / "restored"
    run = re.findall(r"Run (\w+) is on", trial.command.output)[0]
    Command(settings, "watch", run).expect()
    Command(settings, "report", run, "--out", out).expect()
    Findings.read(out).require_same(trial.baseline.findings)
    trial.scene.stand_in.calls[MAIN] = calls  # those made after a dump are paid for again
    _read_back(trial, restored, earlier, release, labels)


def backup_sqlite(trial: Trial[Embedded]) -> None:
    home, release = trial.deployment.home, _release(trial)
    with trial.running():
        pass
    shutil.copytree(home, copy := trial.folder / "copy")
    with closing(Installation(trial.folder, JURYBOX_HOME=str(home))) as original:
        original.serve("")
        earlier = _every_run(original)
    restored = trial.stack.enter_context(closing(Installation(trial.folder, JURYBOX_HOME=str(copy))))
    restored.serve("")
    _read_back(trial, restored, earlier, release, trial.labeller.acknowledged)


def _release(trial: Trial[D]) -> Path:
    trial.start("release", trial.scene.side, "--out", out := trial.folder / "release").wait()
    return out


def _follow(steps: str, folder: Path, settings: dict[str, str]) -> None:
    environment = clean_environment(**settings, PATH=f"{Path(JURYBOX).parent}:{os.environ['PATH']}")
    done = subprocess.run(["sh", "-ec", steps], cwd=folder, env=environment, capture_output=True, text=True)
    require(done.returncode == 0, f"The manual's steps failed:\n{done.stderr}")


def _read_back(
    trial: Trial[D], restored: Installation, earlier: dict[str, str], release: Path, labels: list[str]
) -> None:
    found = _every_run(restored)
    changed = [run for run, digest in earlier.items() if found.get(run) != digest]
    require(earlier and not changed, f"These runs read differently from the backup: {changed}")
    settings = restored.client_settings
    Command(settings | {"JURYBOX_PROJECT": trial.name}, "verify", release).expect(saying="Verified")
    trial.labeller.require_stored(settings, trial.scene.side, labels)
    trial.note = f"{len(earlier)} runs read back"


def _every_run(installation: Installation) -> dict[str, str]:
    """A hash of each run's state and files."""
    with SyncClient(installation.address, TOKEN) as client:
        projects = client.list_projects(ListProjectsRequest()).projects
    digests = {}
    for project in projects:
        with SyncClient(installation.address, TOKEN, project.name) as client:
            for run in client.list_runs(ListRunsRequest(page_size=1000)).runs:
                digest = hashlib.sha256(run.SerializeToString(deterministic=True))
                with suppress(NotFoundError):  # generated cases have no report, and nor may a failed run
                    for file in REPORT_FILES:
                        for piece in client.export_report(ExportReportRequest(run_id=run.id, file=file)):
                            digest.update(piece.content)
                digests[run.id] = digest.hexdigest()
    return digests
