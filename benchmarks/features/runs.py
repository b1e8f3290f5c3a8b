"""Runs of each kind, releases and tuning, against models that answer at once."""

from functools import cache
from itertools import chain

from benchmarks.features.bench import Bench
from benchmarks.features.suites import Corpus, rubric, run_id, write_suite

CASES = 200
SCENARIOS = 100
TUNING_LABELS = 100
RUN = "run suite.yaml --out out"


def claims(bench: Bench) -> None:
    """The same responses are judged whole, to show what claims add. Both runs retrieve their context."""
    count = bench.many(CASES)
    for name, feature, mode in ("whole", "judged whole", {}), ("claims", "by claims", {"mode": "claims"}):
        corpus = Corpus("claims", count)
        files = {"run": corpus.rows(count, "response"), "calibration": corpus.labelled("accuracy")}
        targets = {"current": {"recorded": "run.jsonl"}}
        write_suite(bench, name, corpus, files, targets=targets, rubrics=[rubric("accuracy", **mode)])
        bench.command(f"`run` with retrieval, {feature}", f"{count:,} cases and passages", name, RUN)


def conversations(bench: Bench) -> None:
    corpus, count = Corpus("conversations"), bench.many(SCENARIOS)
    scenarios = (row | {"scenario": {"goal": corpus.texts.sentence("en")}} for row in corpus.rows(count))
    write_suite(
        bench,
        "conversations",
        files={"cases": scenarios, "calibration": corpus.labelled("accuracy", all_turns=True)},
        targets={"current": {"model": "bot"}},
        simulated_user="user",
        rubrics=[rubric("accuracy", scope="turn")],
    )
    bench.command("`run` of conversations, by turn", f"{count:,} scenarios", "conversations", RUN)


def _release(bench: Bench, name: str, feature: str, **mode: str) -> str:
    """The candidate words every response anew, and mends a third of the failures."""
    corpus, count = Corpus(name), bench.many(CASES)
    before = list(corpus.rows(count, "context", "response"))
    after = (
        row | {"response": f"{row['response']} Ask us.".replace("BAD", "so" if number % 3 == 0 else "BAD")}
        for number, row in enumerate(before)
    )
    labels = corpus.labelled_pairs("accuracy") if mode else corpus.labelled("accuracy")
    folder = write_suite(
        bench,
        name,
        files={"current": before, "next": after, "calibration": labels},
        targets={target: {"recorded": f"{target}.jsonl"} for target in ("current", "next")},
        release={"baseline": "current", "candidate": "next"},
        checks=[{"kind": "placeholders", "veto": True}],
        rubrics=[rubric("accuracy", **mode)],
    )
    bench.command(feature, f"{count:,} cases", name, "release suite.yaml --out out")
    return run_id(folder)


def pairs(bench: Bench) -> None:
    _release(bench, "pairs", "`release` by pairs", mode="pairwise")


@cache
def release(bench: Bench) -> str:
    """Its id."""
    released = _release(bench, "release", "`release`")
    bench.command("`verify`", f"{bench.many(CASES):,} cases", "release", "verify out/record.jsonl")
    return released


@cache
def tune(bench: Bench) -> None:
    """The judge misses rude responses until it is told of them."""
    corpus, count = Corpus("tuning"), bench.many(TUNING_LABELS)
    rude = (
        row | {"response": row["response"].replace("BAD", "RUDE")}
        for row in corpus.labelled("manners", count // 2)
    )
    files = {"calibration": chain(corpus.labelled("manners", count - count // 2), rude)}
    write_suite(bench, "tuning", files=files, rubrics=[rubric("manners", judges=["blind"])])
    bench.command("`tune`", f"{count:,} labels", "tuning", "tune suite.yaml --model tuner --max-calls 100000")
