"""Drills on commands that use no server."""

import os
import resource
import shutil
import sqlite3
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from drills.checks import HANG_SECONDS, Findings, require
from drills.deployments import Embedded
from drills.stand_in import JUDGES, TARGET
from drills.suites import write_suite
from drills.trial import Trial

OTHER = "other"


def kill_command(trial: Trial[Embedded]) -> None:
    moment, trial.allowed = trial.moment(TARGET, *JUDGES), _in_flight(trial)
    with trial.running():
        with moment:
            trial.command.close()
        trial.resume()


def terminate_command(trial: Trial[Embedded]) -> None:
    moment = trial.moment(TARGET, *JUDGES)
    with trial.running():
        with moment:
            trial.command.process.terminate()
        trial.command.expect(130, saying="To resume, repeat this command")
        trial.resume()


def full_disk(trial: Trial[Embedded]) -> None:
    """JURYBOX_HOME is on a tmpfs that is then filled. With no right to mount one, its files may not grow."""
    moment, trial.allowed = trial.moment(TARGET, *JUDGES), _in_flight(trial)
    disk = trial.stack.enter_context(_on_a_tmpfs(trial.deployment.home))
    trial.note = "a tmpfs" if disk else "RLIMIT_FSIZE"
    with trial.running():
        with moment:
            if disk:
                _empty_the_log(disk / "jurybox.db")
                _fill(disk / "ballast")
            else:
                resource.prlimit(trial.command.process.pid, resource.RLIMIT_FSIZE, (0, 0))
        said = trial.command.expect(3, saying="repeat the command to resume")
        require("full" in said, f"The command did not name the cause:\n{said}")
        if disk:
            (disk / "ballast").unlink()
        trial.resume()


def same_suite_twice(trial: Trial[Embedded]) -> None:
    """The second waits. Then it is a run of its own, which asks the target again and no judge."""
    moment, out = trial.moment(TARGET), trial.folder / "second"
    with trial.running(), moment:
        second = trial.start_run(trial.scene.suite, out)
        said = second.process.stdout and second.process.stdout.readline()
        require(said and "Another command is running this suite" in said, f"The second said: {said}")
    second.expect()
    Findings.read(out).require_same(trial.baseline.findings)
    trial.calls.subtract(Counter({call: n for call, n in trial.baseline.calls.items() if call[0] == TARGET}))


def two_suites(trial: Trial[Embedded]) -> None:
    scene, out = trial.scene, trial.folder / "second"
    suite = write_suite(trial.folder, OTHER, scene.stand_in.url, scene.cases)
    moments = trial.moment(TARGET), trial.moment_among(OTHER, [TARGET], trial.baseline.calls)
    with trial.running():
        second = trial.start_run(suite, out)
        with moments[0], moments[1]:
            pass
    second.expect()
    Findings.read(out).require_same_items(trial.baseline.findings)
    trial.count_repeats(scene.stand_in.calls[OTHER], trial.baseline.calls)


def _in_flight(trial: Trial[Embedded]) -> int:
    return trial.scene.concurrency * (1 + len(JUDGES))


@contextmanager
def _on_a_tmpfs(home: Path) -> Iterator[Path | None]:
    """The folder keeps its path and its files."""
    kept, size = home.with_name("kept"), 3 * sum(path.stat().st_size for path in home.iterdir()) + 2**26
    shutil.copytree(home, kept)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={size}", "drills", str(home)]
    if subprocess.run(mount, capture_output=True).returncode:
        shutil.rmtree(kept)
        yield None
        return
    try:
        shutil.copytree(kept, home, dirs_exist_ok=True)
        yield home
    finally:
        shutil.rmtree(kept)
        shutil.copytree(home, kept, ignore=shutil.ignore_patterns("ballast"))
        subprocess.run(["umount", "--lazy", home], check=True)
        shutil.rmtree(home)
        kept.rename(home)


def _empty_the_log(database: Path) -> None:
    """SQLite writes over its log, where the rest of a short run could fit with no more room."""
    with closing(sqlite3.connect(database, timeout=HANG_SECONDS)) as connection:
        busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    require(not busy, "The database's log could not be emptied.")


def _fill(ballast: Path) -> None:
    with ballast.open("wb", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(2**20))
    require(not os.statvfs(ballast).f_bavail, "The disk is not full.")
