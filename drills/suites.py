"""The suites that the drills run."""

from pathlib import Path

import yaml

from benchmarks.measuring import write_lines
from drills.stand_in import JUDGES, TARGET, WRITER

# Each process sends a key of its own, so the stand-in knows whose call it holds.
KEY = "CALLER"
LABELLED = 20


def concurrency_for(cases: int) -> int:
    """High enough for a quick run, and low enough that the calls in flight are a small part of it."""
    return max(8, min(64, cases // 50))


def write_suite(folder: Path, name: str, url: str, cases: int) -> Path:
    """One target call and three votes for each case. It can also be generated from, and released."""
    (folder := folder / name).mkdir()
    model = {"base_url": f"{url}/{name}/v1", "api_key_env": KEY, "concurrency": concurrency_for(cases)}
    suite = {
        "name": name,
        "application": {"purpose": "Answers staff questions", "users": "Staff", "locales": ["en"]},
        "personas": [{"name": "New starter", "background": "First week in the job", "style": "Polite"}],
        "generator": {"model": WRITER},
        "models": {each: model | {"model": each} for each in (TARGET, WRITER, *JUDGES)},
        "targets": {"current": {"model": TARGET}, "next": {"model": TARGET, "system": "Be brief."}},
        "release": {"baseline": "current", "candidate": "next"},
        "cases": "cases.jsonl",
        "calibration": "labelled.jsonl",
        "checks": [{"kind": "forbidden_text", "patterns": ["question 17"]}],
        "rubrics": [{"name": "quality", "criteria": "The response is good.", "judges": list(JUDGES)}],
    }
    (folder / "suite.yaml").write_text(yaml.safe_dump(suite))
    write_lines(
        folder / "cases.jsonl",
        ({"id": str(n), "input": f"question {n}{' BAD' * (n % 5 == 0)}"} for n in range(1, cases + 1)),
    )
    labelled = (
        {
            "input": f"earlier question {n}",
            "response": f"earlier answer {n}{' BAD' * (n % 3 == 0)}",
            "rubric": "quality",
            "human": {"reviewer": "pass" if n % 3 else "fail"},
        }
        for n in range(LABELLED)
    )
    write_lines(folder / "labelled.jsonl", labelled)
    return folder / "suite.yaml"
