"""The work that every tool does: for each case one target call, and 2 rubrics x 3 judges."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import write_lines

RUBRICS = {
    "faithfulness": "Every checkable statement is backed by the context.",
    "tone": "It is polite and clear.",
}
JUDGES = ["small", "medium", "large"]
CONTEXT = ["Staff get 25 days of paid leave a year. Up to five may be carried over until 31 March. " * 6]
FAILING_EVERY = 5
RUN = "run", "suite.yaml", "--out", "out"


def case(kind: str, number: int) -> dict[str, object]:
    question = f"{kind} {number}: how much leave do I get?{' BAD' * (number % FAILING_EVERY == 0)}"
    return {"id": f"{kind}-{number}", "input": question, "context": CONTEXT, "locale": "en"}


def write_suite(folder: Path, url: str, cases: int, concurrency: Mapping[str, int] | None = None) -> None:
    """Jurybox alone also tests its judges, on 30 labels for each rubric."""
    write_lines(folder / "cases.jsonl", (case("question", number) for number in range(cases)))
    labelled = (
        case("labelled", number)
        | {"response": "25 days.", "rubric": rubric}
        | {"human": {"model-labelled": "pass" if number % FAILING_EVERY else "fail"}}
        for rubric in RUBRICS
        for number in range(30)
    )
    write_lines(folder / "labelled.jsonl", labelled)
    models = {name: {"base_url": f"{url}/v1", "model": name} for name in ("bot", *JUDGES)}
    for name, calls in (concurrency or {}).items():
        models[name]["concurrency"] = calls
    suite = {
        "name": "benchmark",
        "models": models,
        "targets": {"current": {"model": "bot"}},
        "cases": "cases.jsonl",
        "calibration": "labelled.jsonl",
        "rubrics": [
            {"name": name, "criteria": criteria, "judges": JUDGES} for name, criteria in RUBRICS.items()
        ],
    }
    (folder / "suite.yaml").write_text(json.dumps(suite))


@contextmanager
def workload(url: str, cases: int, concurrency: Mapping[str, int] | None = None) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        write_suite(Path(folder), url, cases, concurrency)
        yield Path(folder)
