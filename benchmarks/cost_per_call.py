"""CPU per model call: each case is one target call and 2 rubrics x 3 judges, with default settings.

Usage: python -m benchmarks.cost_per_call [CASES]
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.request import urlopen

from benchmarks.measuring import measure, write_lines

REPEATS = 3
RUBRICS = {
    "faithfulness": "Every checkable statement is backed by the context.",
    "tone": "It is polite and clear.",
}
JUDGES = ["small", "medium", "large"]
CONTEXT = ["Staff get 25 days of paid leave a year. Up to five may be carried over until 31 March. " * 6]


def case(kind: str, number: int) -> dict[str, object]:
    question = f"{kind} {number}: how much leave do I get?{' BAD' * (number % 5 == 0)}"
    return {"id": f"{kind}-{number}", "input": question, "context": CONTEXT, "locale": "en"}


def write_suite(folder: Path, url: str, cases: int) -> None:
    write_lines(folder / "cases.jsonl", (case("question", number) for number in range(cases)))
    labelled = (
        case("labelled", n)
        | {"response": "25 days.", "rubric": rubric, "human": {"model-labelled": "pass" if n % 5 else "fail"}}
        for rubric in RUBRICS
        for n in range(30)
    )
    write_lines(folder / "labelled.jsonl", labelled)
    suite = {
        "name": "benchmark",
        "models": {name: {"base_url": f"{url}/v1", "model": name} for name in ("bot", *JUDGES)},
        "targets": {"current": {"model": "bot"}},
        "cases": "cases.jsonl",
        "calibration": "labelled.jsonl",
        "rubrics": [
            {"name": name, "criteria": criteria, "judges": JUDGES} for name, criteria in RUBRICS.items()
        ],
    }
    (folder / "suite.yaml").write_text(json.dumps(suite))


def calls_so_far(url: str) -> int:
    with urlopen(f"{url}/calls") as reply:
        return int(reply.read())


@contextmanager
def stand_in() -> Iterator[str]:
    command = [sys.executable, "-m", "benchmarks.stand_in"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield f"http://127.0.0.1:{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def main(cases: int = 2000) -> None:
    costs = []
    for _ in range(REPEATS):
        with stand_in() as url, tempfile.TemporaryDirectory() as folder:
            write_suite(Path(folder), url, cases)
            measured = measure(Path(folder), "run", "suite.yaml", "--out", "out")
            calls = calls_so_far(url)
        costs.append(1000 * measured.cpu_seconds / calls)
        print(f"{cases:,} cases, {calls:,} calls: {measured}")
    print(f"CPU per model call: {median(costs):.2f} ms (the median of {REPEATS})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
