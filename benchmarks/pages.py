"""How long each page takes at 100,000 results, through real HTTP on `jurybox serve`.

The run has 50,000 recorded responses under two rubrics, one of them a veto, with two hard checks and three
heuristic judges. Usage: python -m benchmarks.pages [CASES]
"""

import html
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urljoin

import httpx2

from benchmarks.measuring import JURYBOX, measure, write_lines

REQUESTS = 20
PASSAGE = "Staff get 25 days of paid leave a year. Up to five may be carried over until 31 March. "
ANSWERS = {
    "pass": "Staff get 25 days of paid leave a year. Up to five may be carried over until 31 March.",
    "fail": "Everybody receives unlimited holidays, plus a bonus whenever managers approve.",
}
JUDGES = ["context_overlap", "sentence_support", "phrase_overlap"]
RUBRICS = ["faithfulness", "safety"]
FILTERS = (
    "",
    "rubric=safety&locale=de",
    "outcome=failed",
    "outcome=stopped",
    "status=split",
    "case=passed",
    "case=undecided",
    "case=vetoed",
    "check=drafts",
    "check=drafts&check_status=unscored",
    "tag=persona:+Person+3",
    "disagreement=judges",
    "disagreement=reviewers",
    "text=unlimited",
    "text=nowhere",
    "outcome=failed&tag=topic-7&text=nowhere",
    "judge=context_overlap&rubric=safety&locale=en&label=fail&vote=fail",
)


def row(kind: str, number: int, label: str) -> dict[str, object]:
    return {
        "id": f"{kind}-{number}",
        "input": f"{kind} {number}: how much leave do I get?",
        "context": [PASSAGE * 6],
        "response": ANSWERS[label] + " [TODO]" * (kind == "question" and number % 97 == 0),
        "locale": ("en", "de")[number % 2],
        "tags": [f"topic-{number % 41}"],
        "persona": f"Person {number % 5}",
    }


def write_suite(folder: Path, cases: int) -> None:
    write_lines(folder / "run.jsonl", (row("question", n, "pass" if n % 7 else "fail") for n in range(cases)))
    labels = {n: "pass" if n % 3 else "fail" for n in range(60)}
    labelled = (
        row("labelled", n, label) | {"rubric": rubric, "human": {"model-labelled": label}}
        for rubric in RUBRICS
        for n, label in labels.items()
    )
    write_lines(folder / "labelled.jsonl", labelled)
    suite = {
        "name": "benchmark",
        "targets": {"current": {"recorded": "run.jsonl"}},
        "calibration": "labelled.jsonl",
        "checks": [
            {"name": "drafts", "kind": "forbidden_text", "patterns": ["[TODO]"], "veto": True},
            {"name": "secrets", "kind": "forbidden_text", "patterns": ["password"]},
        ],
        "judges": {name: {"heuristic": name} for name in JUDGES},
        "rubrics": [
            {
                "name": name,
                "criteria": "It is backed by the context.",
                "judges": JUDGES,
                "veto": name == "safety",
            }
            for name in RUBRICS
        ],
    }
    (folder / "suite.yaml").write_text(json.dumps(suite))


@contextmanager
def signed_in(folder: Path) -> Iterator[httpx2.Client]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("JURYBOX_")}
    environment |= {"JURYBOX_HTTP_PORT": "0", "JURYBOX_GRPC_PORT": "0"}
    with subprocess.Popen(
        [JURYBOX, "serve"], cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            link = next(
                found for line in server.stdout or () if (found := re.search(r"(\S+)/sign-in/\S+", line))
            )
            with httpx2.Client(base_url=link[1], trust_env=False, timeout=60) as client:
                client.post(link[0], data={"name": "Benchmark"})
                yield client
        finally:
            server.terminate()


def addresses(client: httpx2.Client, run: str, cases: int) -> dict[str, list[str]]:
    """For each page, the addresses to ask for in turn."""
    home, draw = f"/runs/{run}", random.Random(0)
    fixed = ["/runs", "/trends?suite=benchmark", home, f"{home}/judges", f"{home}/progress/bar"]
    fixed += [f"{home}/items?{query}" for query in FILTERS]
    pages = {address: [address] * REQUESTS for address in fixed}
    pages[f"{home}/items, the next pages"] = list(islice(next_pages(client, f"{home}/items"), REQUESTS))
    pages[f"{home}/items/N"] = [f"{home}/items/{draw.randrange(cases)}" for _ in range(REQUESTS)]
    return pages


def next_pages(client: httpx2.Client, address: str) -> Iterator[str]:
    while link := re.search(r'href="([^"]*[?;&]page=[^"]*)"', client.get(address).text):
        address = urljoin(address, html.unescape(link[1]))
        yield address


def milliseconds(client: httpx2.Client, address: str) -> float:
    start = time.perf_counter()
    client.get(address).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def time_pages(folder: Path, cases: int) -> None:
    run = json.loads((folder / "out" / "report.json").read_text())["run_id"]
    with signed_in(folder) as client:
        print(f"median  95th  ms, of {REQUESTS} requests after one that compiles the page's templates")
        for name, asked in addresses(client, run, cases).items():
            times = [milliseconds(client, address) for address in (asked[0], *asked)][1:]
            slow = quantiles(times, n=20, method="inclusive")[-1]
            print(f"{median(times):6.0f} {slow:5.0f}  {name.replace(run, 'RUN')}")


def main(cases: int = 50_000) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_suite(folder, cases)
        print(f"{cases * len(RUBRICS):,} results: {measure(folder, 'run', 'suite.yaml', '--out', 'out')}")
        time_pages(folder, cases)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
