"""Each tool doing the workload once, and a check that it really did all of it."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import Measurement, cpu_seconds_of, measure, measure_program
from benchmarks.stand_in import counts_at
from benchmarks.targets.workload import FAILING_EVERY, JUDGES, RUBRICS, RUN, workload
from tests.support.servers import Installation, Nats, Postgres

PEERS = {"DeepEval": "with_deepeval.py", "Inspect AI": "with_inspect.py"}
PEERS_FOLDER = Path(__file__).parents[1] / "peers"
PEERS_PYTHON = PEERS_FOLDER / ".venv/bin/python"
JURYBOX = "Jurybox"
TOOLS = JURYBOX, *PEERS


@dataclass(frozen=True)
class Effort:
    measured: Measurement
    calls: int
    refusals: int

    @property
    def ms_per_call(self) -> float:
        return 1000 * self.measured.cpu_seconds / self.calls


def effort(
    tool: str, url: str, cases: int, concurrency: Mapping[str, int] | None = None, **settings: str
) -> Effort:
    before = counts_at(url)
    with workload(url, cases, concurrency) as folder:
        if tool == JURYBOX:
            measured = measure(folder, *RUN, **settings)
            with (folder / "out/items.jsonl").open() as lines:
                votes = [vote for line in lines for vote in json.loads(line)["votes"].values() if vote]
            outcome = {"verdicts": len(votes), "failing": votes.count("fail")}
        else:
            with (folder / "printed").open("w+") as printed:
                measured = measure_program(
                    [PEERS_PYTHON, PEERS_FOLDER / PEERS[tool], folder], folder, printed
                )
                printed.seek(0)
                outcome = json.loads(printed.readlines()[-1])
    seats = len(RUBRICS) * len(JUDGES)
    if (outcome["verdicts"], outcome["failing"]) != (
        seats * cases,
        seats * len(range(0, cases, FAILING_EVERY)),
    ):
        sys.exit(f"{tool} did not do the work: {outcome}")
    after = counts_at(url)
    return Effort(measured, after.calls - before.calls, after.refusals - before.refusals)


@dataclass(frozen=True)
class Hosted:
    installation: Installation
    nats: Nats
    postgres: Postgres

    def cpu_seconds(self) -> tuple[float, float, float]:
        """Of the services, of NATS and of PostgreSQL."""
        services = sum(cpu_seconds_of(process.pid) for process in self.installation.processes)
        return services, cpu_seconds_of(self.nats.process.pid), cpu_seconds_of(self.postgres.process.pid)


def services(judge_runners: int) -> list[str]:
    return [
        "gateway",
        "generator",
        "collector",
        "annotation",
        *["judge-runner"] * judge_runners,
        "aggregator",
    ]


@contextmanager
def hosted(folder: Path, judge_runners: int, **more: str) -> Iterator[Hosted]:
    """A process for each service, on NATS and PostgreSQL."""
    with ExitStack() as stack:
        nats = stack.enter_context(closing(Nats(folder / "nats")))
        postgres = stack.enter_context(closing(Postgres()))
        settings = {"JURYBOX_NATS_URL": nats.url, "JURYBOX_DATABASE_URL": postgres.new_database(), **more}
        installation = Installation(folder, JURYBOX_ALLOWED_HOSTS="127.0.0.1", **settings)
        stack.enter_context(closing(installation)).serve(*services(judge_runners))
        yield Hosted(installation, nats, postgres)
