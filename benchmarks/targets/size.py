"""How time and memory grow with a run."""

from collections.abc import Iterator

from benchmarks.stand_in import stand_in
from benchmarks.targets.rows import Row
from benchmarks.targets.tools import JURYBOX, effort


def size() -> Iterator[Row]:
    with stand_in() as url:
        small, large = (effort(JURYBOX, url, cases).measured for cases in (10_000, 100_000))
    time, memory = large.seconds / small.seconds, large.peak_mb / small.peak_mb
    yield Row(
        "From 10,000 to 100,000 cases",
        "11x the time and 1.3x the memory",
        f"{time:.1f}x ({small.seconds:.0f} s to {large.seconds:.0f} s) and "
        f"{memory:.2f}x ({small.peak_mb:.0f} MB to {large.peak_mb:.0f} MB)",
        time <= 11 and memory <= 1.3,
    )
