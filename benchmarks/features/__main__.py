"""Times each feature at a usual size and at ten times that, on SQLite, and prints a Markdown table.

Every timing goes to standard error as it is taken. An area that needs another's run times that too.
"""

import argparse
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.features import calls, checks, golden, knowledge, labelling, pages, results, runs, traffic
from benchmarks.features.bench import Bench, Timing
from benchmarks.features.models import MODELS
from benchmarks.features.table import table
from tests.support.stand_in import StandIn

AREAS = {
    area.__name__: area
    for area in (
        golden.cases,
        golden.generate,
        runs.claims,
        runs.conversations,
        runs.pairs,
        runs.release,
        runs.tune,
        results.exports,
        results.labels,
        results.themes,
        traffic.traffic,
        knowledge.knowledge,
        checks.checks,
        pages.pages,
        calls.calls,
        labelling.labelling,
    )
}


def timings(names: list[str], scale: float) -> list[Timing]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bench = Bench(folder, scale, stack.enter_context(closing(StandIn())), stack)
        bench.models.models = MODELS
        for name, area in AREAS.items():
            if name in names or not names:
                area(bench)
    return bench.timings


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.features", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"all by default: {', '.join(AREAS)}")
    parser.add_argument("--scale", type=float, default=1, help="multiplies both sizes")
    asked = parser.parse_args()
    if unknown := set(asked.names) - set(AREAS):
        parser.error(f"there is no area {', '.join(unknown)}. Choose from {', '.join(AREAS)}.")
    print(*table(timings(asked.names, asked.scale), timings(asked.names, 10 * asked.scale)), sep="\n")


if __name__ == "__main__":
    main()
