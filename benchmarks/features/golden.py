"""A golden set: importing, exporting and approving cases, their coverage, and writing more."""

from functools import cache

from benchmarks.features.bench import Bench
from benchmarks.features.suites import LABELS, Corpus, rubric, write_suite

CASES = 10_000
GENERATED = 100


@cache
def large_set(bench: Bench) -> str:
    """Its suite's name."""
    corpus, count = Corpus("golden"), bench.many(CASES)
    cases = (row | {"state": "pending"} for row in corpus.rows(count, "reference"))
    files = {"in": cases, "calibration": corpus.labelled("accuracy", bench.many(LABELS))}
    targets = {"current": {"model": "bot"}, "next": {"model": "bot"}}
    write_suite(bench, "golden", corpus, files, targets=targets, rubrics=[rubric("accuracy")])
    size = f"{count:,} cases"
    bench.command("`cases import`, JSON Lines", size, "golden", "cases import suite.yaml in.jsonl")
    bench.command("`cases approve --all`", size, "golden", "cases approve suite.yaml --all")
    return "golden"


def cases(bench: Bench) -> None:
    suite, size = large_set(bench), f"{bench.many(CASES):,} cases"
    bench.command("`cases coverage`", size, suite, "cases coverage suite.yaml")
    for ending, kind in ("csv", "CSV"), ("xlsx", "Excel"):
        bench.command(f"`cases export`, {kind}", size, suite, f"cases export suite.yaml out.{ending}")
    write_suite(bench, "from-excel")
    words = f"cases import suite.yaml ../{suite}/out.xlsx"
    bench.command("`cases import`, Excel", size, "from-excel", words)


def generate(bench: Bench) -> None:
    words, count = "generate suite.yaml --out out --count", bench.many(GENERATED)
    write_suite(bench, "generated", Corpus("generated", bench.many(300)))
    size = f"{count:,} cases from {bench.many(300):,} passages"
    bench.command("`generate`", size, "generated", f"{words} {count}")
    suite, size = large_set(bench), f"beside {bench.many(CASES):,} cases"
    bench.command("`generate --count 10`", size, suite, f"{words} 10")
