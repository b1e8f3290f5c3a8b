"""A team's folder, with a suite, its files, and the `jurybox` command."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml
from typer.testing import CliRunner

from jurybox_cli.main import app
from tests.support.stand_in import truth_of

JURYBOX = str(Path(sys.executable).with_name("jurybox"))
RUBRIC = {"name": "quality", "criteria": "The response is good.", "judges": ["a", "b", "c"]}


def cases(count, bad_every=5, **more):
    return [
        {"id": str(n), "input": f"question {n}{' BAD' * (n % bad_every == 0)}", "locale": "en", **more}
        for n in range(1, count + 1)
    ]


def labelled(count=20, bad_every=3, **more):
    """Responses from outside any run, with their right labels."""
    responses = [f"earlier answer {n}{' BAD' * (n % bad_every == 0)}" for n in range(1, count + 1)]
    return [
        {
            "input": f"earlier question {n}",
            "response": text,
            "locale": "en",
            "rubric": "quality",
            "human": {"r1": truth_of(text)},
            **more,
        }
        for n, text in enumerate(responses, 1)
    ]


def clean_environment(**settings):
    return {name: value for name, value in os.environ.items() if not name.startswith("JURYBOX_")} | settings


@dataclass
class Result:
    status: int
    output: str
    out: Path

    @property
    def report(self):
        return json.loads((self.out / "report.json").read_text(), parse_constant=_refuse)

    @property
    def rubric(self):
        (only,) = self.report["rubrics"]
        return only

    @property
    def judges(self):
        return {judge["name"]: judge for judge in self.rubric["judges"]}

    @property
    def items(self):
        return read_lines(self.out / "items.jsonl")

    @property
    def cases(self):
        return read_lines(self.out / "cases.jsonl")

    def item(self, case_id):
        (only,) = [item for item in self.items if item["id"] == case_id]
        return only

    @property
    def labels(self):
        return {(item["id"], item["rubric"]): item["label"] for item in self.items}

    def findings(self):
        """The report without what differs from one run to the next: ids, times and cost."""
        varying = ("run_id", "revision", "start_time", "create_time", "cost")
        return {key: value for key, value in self.report.items() if key not in varying}


def _refuse(constant):
    raise AssertionError(f"report.json holds {constant}")


class Team:
    def __init__(self, folder, stand_in):
        self.folder = folder
        self.stand_in = stand_in
        self.environment = {"JURYBOX_HOME": str(folder / "home")}
        self.suite = {
            "name": "test",
            "models": {name: self.model(name) for name in ("bot", "a", "b", "c")},
            "targets": {"current": {"model": "bot"}},
            "cases": "cases.jsonl",
            "calibration": "labelled.jsonl",
            "rubrics": [dict(RUBRIC)],
        }
        self.write("cases.jsonl", cases(20))
        self.write("labelled.jsonl", labelled())
        self._outs = 0

    @property
    def rubric(self):
        return self.suite["rubrics"][0]

    def model(self, name, **settings):
        return {"base_url": f"{self.stand_in.url}/v1", "model": name, **settings}

    def write(self, name, rows):
        (self.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return self.folder / name

    def save_suite(self):
        (self.folder / "suite.yaml").write_text(
            yaml.safe_dump(self.suite, sort_keys=False, allow_unicode=True)
        )
        return self.folder / "suite.yaml"

    def jurybox(self, *arguments, out=None):
        unset = {name: None for name in os.environ if name.startswith("JURYBOX_")}
        result = CliRunner().invoke(
            app, list(map(str, arguments)), env=unset | self.environment, catch_exceptions=False
        )
        return Result(result.exit_code, result.output, out)

    def reporting(self, *arguments):
        """A command that takes --out, with a new folder each time."""
        self._outs += 1
        out = self.folder / f"out{self._outs}"
        return self.jurybox(*arguments, "--out", out, out=out)

    def run(self, *options):
        return self.reporting("run", self.save_suite(), *options)

    def generate(self, count, *options):
        return self.reporting("generate", self.save_suite(), "--count", count, *options)

    def golden(self, noun, verb, *arguments):
        """A command such as `cases list`, on the suite."""
        return self.jurybox(noun, verb, self.save_suite(), *arguments)

    def audit(self, rows, *options):
        return self.reporting("audit", self.write("audit.jsonl", rows), *options)

    def start(self, *arguments):
        """The command as a process of its own."""
        return subprocess.Popen(
            [JURYBOX, *map(str, arguments)],
            env=clean_environment(**self.environment),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def stored_bytes(self):
        files = (path for path in (self.folder / "home").rglob("*") if path.is_file())
        return b"".join(path.read_bytes() for path in files if path.name != ".gitignore")


def read_sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_sheet(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def fill_sheet(path, label=lambda row: truth_of(row["response"]), column="human.reviewer"):
    rows = [row | {column: label(row)} for row in read_sheet(path)]
    write_sheet(path, rows)
    return rows


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]
