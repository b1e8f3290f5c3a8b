"""Running the `jurybox` command and measuring it from outside, start-up and all."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

JURYBOX = Path(sys.executable).with_name("jurybox")


@dataclass(frozen=True)
class Measurement:
    cpu_seconds: float
    seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.peak_mb:.0f} MB at the peak"


def measure(folder: Path, *arguments: str, **settings: str) -> Measurement:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("JURYBOX_")}
    start = time.perf_counter()
    process = subprocess.Popen(
        [JURYBOX, *arguments], cwd=folder, env=environment | settings, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"jurybox {' '.join(arguments)} exited with {os.waitstatus_to_exitcode(status)}")
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Measurement(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak_mb)


def write_lines(path: Path, rows: Iterable[object]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)
