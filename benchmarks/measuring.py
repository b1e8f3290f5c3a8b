"""Running the `jurybox` command and measuring it from outside, start-up and all."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

JURYBOX = Path(sys.executable).with_name("jurybox")


@dataclass(frozen=True)
class Measurement:
    cpu_seconds: float
    seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.peak_mb:.0f} MB at the peak"


def measure(folder: Path, *arguments: str, **settings: str) -> Measurement:
    return measure_program([JURYBOX, *arguments], folder, subprocess.DEVNULL, **settings)


def measure_program(
    command: Sequence[str | Path], folder: Path, output: IO[str] | int, **settings: str
) -> Measurement:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("JURYBOX_")}
    with TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment | settings, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            errors.seek(0)
            code = os.waitstatus_to_exitcode(status)
            sys.exit(f"{errors.read()}{' '.join(map(str, command))} exited with {code}")
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Measurement(usage.ru_utime + usage.ru_stime, seconds, peak_mb)


def cpu_seconds_of(pid: int) -> float:
    """Of a running process and its children, ended or not. Linux only."""
    ticks = 0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it has just ended
            fields = stat.read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15])) * (str(pid) in (stat.parent.name, fields[1]))
    return ticks / os.sysconf("SC_CLK_TCK")


def reference_file(name: str) -> Path | None:
    """A public data set's records. They are not part of the project."""
    if folder := os.environ.get("JURYBOX_REFERENCE_DATA"):
        return Path(folder, name, "records.jsonl").absolute()
    print(f"Figures on {name} are left out: JURYBOX_REFERENCE_DATA is not set.", file=sys.stderr)
    return None


def write_lines(path: Path, rows: Iterable[object]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)
