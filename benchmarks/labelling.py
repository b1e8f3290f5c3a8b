"""From a label to the next item at 100,000 results, through real HTTP on `jurybox serve`.

The run is that of benchmarks.pages, but its second rubric has only a poor judge. That rubric is withheld, so
its rows fill the review queue. Usage: python -m benchmarks.labelling [CASES]
"""

import html
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

import httpx2

from benchmarks.measuring import JURYBOX
from benchmarks.pages import ANSWERS, REQUESTS, RUBRICS, milliseconds, signed_in, write_suite
from jurybox_cli.process import Exit

LABELS = 200
_HIDDEN_FIELD = re.compile(r'type="hidden" name="(\w+)" value="([^"]*)"')


def withhold_second_rubric(folder: Path) -> None:
    suite = json.loads((folder / "suite.yaml").read_text())
    suite["judges"]["poor"] = {"heuristic": "length", "threshold": 1}
    suite["rubrics"][1] |= {"judges": ["poor"], "veto": False}
    (folder / "suite.yaml").write_text(json.dumps(suite))


def label_times(client: httpx2.Client, run: str, query: str) -> Iterator[float]:
    """Labels as the screen's script does: each reply is the next item."""
    screen = client.get(f"/review/{run}?{query}").raise_for_status().text
    for _ in range(LABELS):
        form = screen.partition('<form id="verdict"')[2].partition("</form>")[0]
        if not form:
            return
        fields = {name: html.unescape(value) for name, value in _HIDDEN_FIELD.findall(form)}
        fields["label"] = "fail" if ANSWERS["fail"] in screen else "pass"
        start = time.perf_counter()
        reply = client.post(f"/review/{run}/label?{query}", data=fields, headers={"X-Fragment": "desk"})
        yield 1000 * (time.perf_counter() - start)
        screen = reply.raise_for_status().text


def show(name: str, times: list[float]) -> None:
    slow = quantiles(times, n=20, method="inclusive")[-1]
    print(f"{median(times):6.0f} {slow:5.0f}  {name}, {len(times)} times", flush=True)


def time_labelling(folder: Path) -> None:
    run = json.loads((folder / "out" / "report.json").read_text())["run_id"]
    with signed_in(folder) as client:
        print("median  95th  ms")
        show("label to next item in the sample", list(label_times(client, run, "queue=sample")))
        while "The run is at work" in client.get(f"/runs/{run}/labelling/standing").text:
            time.sleep(2)
        withheld = f"queue=review&rubric={RUBRICS[1]}"
        show("label to next item in a withheld rubric's queue", list(label_times(client, run, withheld)))
        for address in "/review", f"/review/{run}", f"/runs/{run}/labelling":
            times = [milliseconds(client, address) for _ in range(1 + REQUESTS)]
            show(address.replace(run, "RUN"), times[1:])


def main(cases: int = 50_000) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_suite(folder, cases)
        withhold_second_rubric(folder)
        ran = run_until_undecided(folder)
        print(f"{cases * len(RUBRICS):,} results, in {ran:.0f} s")
        time_labelling(folder)


def run_until_undecided(folder: Path) -> float:
    """`measure` takes only a status of 0, and a withheld rubric gives another."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("JURYBOX_")}
    start = time.perf_counter()
    command = [str(JURYBOX), "run", "suite.yaml", "--out", "out"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode != Exit.NO_ANSWER_YET:
        sys.exit(f"The run should have left a rubric withheld:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
