"""One run with a fault in it, and the checks that follow every fault."""

import random
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from drills.checks import Findings, require
from drills.commands import Command
from drills.deployments import Deployment
from drills.labelling import Labeller
from drills.scene import MAIN, Scene
from drills.stand_in import Calls, Moment

D = TypeVar("D", bound=Deployment, covariant=True)


@dataclass(frozen=True)
class Baseline:
    findings: Findings
    calls: Calls
    seconds: float


class Trial(Generic[D]):
    """It has a project of its own, so it finds no vote in the cache."""

    baseline: Baseline
    command: Command
    labeller: Labeller

    def __init__(self, name: str, scene: Scene, deployment: D) -> None:
        self.name = name
        self.scene = scene
        self.deployment = deployment
        self.random = random.Random(f"{scene.seed} {name}")
        self.stack = ExitStack()
        self.folder = deployment.folder / name
        self.out = self.folder / "out"
        # What the fault may cost, and what it did.
        self.allowed = self.repeated = 0
        self.seconds = 0.0
        self.note = ""
        self.folder.mkdir()
        deployment.add_project(name)
        scene.stand_in.reset()

    @property
    def calls(self) -> Calls:
        return self.scene.stand_in.calls[MAIN]

    def start(self, *arguments: str | Path, project: str = "") -> Command:
        settings = self.deployment.settings | {"JURYBOX_PROJECT": project or self.name}
        return self.stack.enter_context(closing(Command(settings, *arguments)))

    def start_run(self, suite: Path, out: Path) -> Command:
        return self.start("run", suite, "--target", "current", "--out", out)

    def resume(self) -> None:
        self.command = self.start_run(self.scene.suite, self.out)
        self.command.expect(saying="Resuming run")

    def moment(self, *models: str) -> Moment:
        """A seeded place among the run's calls to those models. Ask before the run starts."""
        return self.moment_among(MAIN, models, self.baseline.calls)

    def moment_among(self, suite: str, models: Collection[str], calls: Calls) -> Moment:
        total = sum(count for (model, _), count in calls.items() if model in models)
        moment = Moment(models, int(total * self.random.uniform(0.2, 0.6)))
        self.scene.stand_in.moments[suite].append(moment)
        return moment

    @contextmanager
    def running(self) -> Iterator[None]:
        """Starts the run and the labels. On the way out it waits for the run, and then for another label."""
        began = time.monotonic()
        self.command = self.start_run(self.scene.suite, self.out)
        self.labeller = Labeller(self.deployment, self.name, self.folder)
        self.stack.callback(self.labeller.stop)
        yield
        self.command.expect()
        self.seconds = time.monotonic() - began
        self.labeller.wait_for_another()
        self.labeller.stop()

    def count_repeats(self, calls: Calls, undisturbed: Calls) -> None:
        require(not undisturbed - calls, f"{(undisturbed - calls).total()} calls were never made.")
        self.repeated += (calls - undisturbed).total()

    def check(self) -> None:
        findings, baseline = Findings.read(self.out), self.baseline
        findings.require_same(baseline.findings)
        self.count_repeats(Counter(self.calls), baseline.calls)
        require(self.repeated <= self.allowed, f"{self.repeated} calls were repeated, past {self.allowed}.")
        miscounted = findings.counted_calls - baseline.findings.counted_calls
        require(
            0 <= miscounted <= self.repeated,
            f"The report's cost is out by {miscounted} calls.",
        )
        self.labeller.require_stored(self.deployment.settings, self.scene.side, self.labeller.acknowledged)

    def close(self) -> None:
        self.stack.close()
