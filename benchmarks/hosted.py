"""The main commands against separate processes on real NATS and PostgreSQL.

Usage: python -m benchmarks.hosted [CASES]
"""

import csv
import os
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.cost_per_call import calls_so_far, stand_in, write_suite
from benchmarks.measuring import measure
from tests.support.servers import Installation, Nats, Postgres

SERVICES = ("gateway", "generator", "collector", "annotation", "judge-runner", "judge-runner", "aggregator")


def cpu_seconds(installation: Installation) -> float:
    ticks = (
        Path(f"/proc/{process.pid}/stat").read_text().split()[13:15] for process in installation.processes
    )
    return sum(int(user) + int(system) for user, system in ticks) / os.sysconf("SC_CLK_TCK")


def fill_in(sheet: Path) -> None:
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [
            row | {"human.reviewer": "fail" if "BAD" in row["input"] else "pass"}
            for row in csv.DictReader(file)
        ]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def main(cases: int = 2000) -> None:
    with ExitStack() as stack:
        folder, url = (
            Path(stack.enter_context(tempfile.TemporaryDirectory())),
            stack.enter_context(stand_in()),
        )
        settings = {
            "JURYBOX_NATS_URL": stack.enter_context(closing(Nats(folder / "nats"))).url,
            "JURYBOX_DATABASE_URL": stack.enter_context(closing(Postgres())).new_database(),
            "JURYBOX_ALLOWED_HOSTS": "127.0.0.1",
        }
        installation = stack.enter_context(closing(Installation(folder, **settings)))
        installation.serve(*SERVICES)
        write_suite(folder, url, cases)

        def timed(command: str) -> float:
            before = cpu_seconds(installation)
            measured = measure(folder, *command.split(), **installation.client_settings)
            spent = measured.cpu_seconds + cpu_seconds(installation) - before
            print(
                f"{command}: {measured.seconds:.1f} s, and {spent:.1f} s of CPU in the command and services"
            )
            return spent

        print(f"{cases:,} cases")
        spent = timed("run suite.yaml --out out")
        print(f"CPU per model call: {1000 * spent / calls_so_far(url):.2f} ms")
        timed("labels export sheet.csv")
        fill_in(folder / "sheet.csv")
        for command in (
            "labels import sheet.csv",
            "revise --out out",
            "export results all.jsonl",
            "audit all.jsonl --out audit",
        ):
            timed(command)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
