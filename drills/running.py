"""Running drills one after another. Those of one kind share a deployment, and its undisturbed run."""

import secrets
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from drills.catalogue import DRILLS
from drills.checks import Findings, require
from drills.commands import Command
from drills.deployments import Deployment
from drills.scene import MAIN, SIDE, SIDE_CASES, Scene
from drills.stand_in import StandIn
from drills.suites import write_suite
from drills.trial import Baseline, Trial


@dataclass(frozen=True)
class Result:
    repeated: int
    allowed: int
    labels: int
    extra_seconds: float
    note: str


class Runner:
    def __init__(self, folder: Path, cases: int, seed: int, lease_seconds: float) -> None:
        stand_in = StandIn()
        suite = write_suite(folder, MAIN, stand_in.url, cases)
        side = write_suite(folder, SIDE, stand_in.url, SIDE_CASES)
        self._scene = Scene(stand_in, cases, seed, lease_seconds, suite, side)
        self._folder = folder
        self._servers = ExitStack()
        self._in_use: tuple[Deployment, Baseline] | None = None

    def run(self, name: str) -> Result:
        kind, drill = DRILLS[name]
        try:
            deployment, baseline = self._prepared(kind)
            with closing(Trial(name, self._scene, deployment)) as trial:
                trial.baseline = baseline
                drill(trial)
                trial.check()
        except BaseException:
            self._tear_down()  # what a failed drill leaves behind must not fail the next
            raise
        labels = len(trial.labeller.acknowledged)
        return Result(trial.repeated, trial.allowed, labels, trial.seconds - baseline.seconds, trial.note)

    def close(self) -> None:
        self._tear_down()
        self._scene.stand_in.close()

    def _prepared(self, kind: type[Deployment]) -> tuple[Deployment, Baseline]:
        if self._in_use is None or type(self._in_use[0]) is not kind:
            self._tear_down()
            scene, folder = self._scene, self._folder / f"{kind.__name__.lower()}-{secrets.token_hex(2)}"
            folder.mkdir()
            deployment = kind(self._servers, folder, scene)
            Command(deployment.settings, "run", scene.side, "--target", "current", "--out", folder).expect()
            with closing(Trial("undisturbed", scene, deployment)) as trial, trial.running():
                pass
            repeats = trial.calls.total() - len(trial.calls)
            require(not repeats, f"The undisturbed run repeated {repeats} calls. If busy, raise --lease.")
            self._in_use = deployment, Baseline(Findings.read(trial.out), Counter(trial.calls), trial.seconds)
        return self._in_use

    def _tear_down(self) -> None:
        self._in_use = None
        self._scene.stand_in.reset()
        self._servers.close()
