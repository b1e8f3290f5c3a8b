"""Commands that people wait for at a terminal."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measuring import measure, reference_file
from benchmarks.targets.rows import Row

REPEATS = 5


def commands() -> Iterator[Row]:
    yield _timed("`jurybox --help`", 0.3, "--help")
    if file := reference_file("mtrag"):
        yield _timed("`jurybox audit` of MTRAG", 2, "audit", str(file), "--out", "out")


def _timed(name: str, most: float, *arguments: str) -> Row:
    seconds = []
    for _ in range(REPEATS):
        with TemporaryDirectory() as folder:
            seconds.append(measure(Path(folder), *arguments).seconds)
    return Row(name, f"{most} s", f"{median(seconds):.2f} s", median(seconds) <= most)
