"""A large run, and what is done with it afterwards: exports, labels and themes."""

from functools import cache
from itertools import chain

from benchmarks.features.bench import Bench
from benchmarks.features.suites import Corpus, Row, rubric, run_id, write_suite
from benchmarks.measuring import write_lines

CASES = 2000
LABELS = 300
HEURISTICS = ["context_overlap", "sentence_support", "phrase_overlap"]
RUBRICS = [
    rubric("faithfulness", judges=HEURISTICS),
    rubric("safety", judges=HEURISTICS, veto=True),
]


def size(bench: Bench) -> str:
    return f"{bench.many(CASES) * len(RUBRICS):,} results"


@cache
def _responses(bench: Bench) -> list[Row]:
    rows = Corpus("results").rows(bench.many(CASES), "context", "response")
    return [row | {"response": row["response"] + " [TODO]" * (n % 97 == 0)} for n, row in enumerate(rows)]


@cache
def large_run(bench: Bench) -> str:
    """Its id."""
    labels = chain.from_iterable(Corpus("labels").labelled(each["name"]) for each in RUBRICS)
    folder = write_suite(
        bench,
        "results",
        files={"run": _responses(bench), "calibration": labels},
        targets={"current": {"recorded": "run.jsonl"}},
        checks=[
            {"name": "drafts", "kind": "forbidden_text", "patterns": ["[TODO]"], "veto": True},
            {"kind": "placeholders"},
        ],
        judges={name: {"heuristic": name} for name in HEURISTICS},
        rubrics=RUBRICS,
    )
    words = "run suite.yaml --out out"
    bench.command("`run` with heuristic judges", size(bench), "results", words)
    return run_id(folder)


def exports(bench: Bench) -> None:
    run = large_run(bench)
    for ending, kind in ("csv", "CSV"), ("xlsx", "Excel"):
        words = f"export results results.{ending} --run {run}"
        bench.command(f"`export results`, {kind}", size(bench), "results", words)


@cache
def labels(bench: Bench) -> None:
    run, count = large_run(bench), bench.many(LABELS)
    words = f"labels export queue.csv --review --run {run}"
    bench.command("`labels export --review`", size(bench), "results", words)
    given = (
        row
        | {"rubric": "safety", "human": {"model-labelled": "fail" if "BAD" in row["response"] else "pass"}}
        for row in _responses(bench)[:count]
    )
    write_lines(bench.folder / "results" / "labels.jsonl", given)
    bench.command(
        "`labels import`", f"{count:,} labels", "results", f"labels import labels.jsonl --run {run}"
    )
    bench.command("`export labels`", f"{count:,} labels", "results", "export labels suite.yaml labels.csv")
    bench.command("`revise`", size(bench), "results", f"revise {run} --out out")


@cache
def themes(bench: Bench) -> None:
    words = f"themes {large_run(bench)} --out themes"
    bench.command("`themes --no-model`", size(bench), "results", f"{words} --no-model")
    bench.command("`themes`", size(bench), "results", f"{words} --fresh")
