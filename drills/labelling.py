"""Labels that arrive all through a drill. They are for another suite's run, so the report stays the same."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.measuring import write_lines
from drills.checks import require, wait_for
from drills.commands import Command
from drills.deployments import Deployment
from jurybox.records import read_records

PAUSE_SECONDS = 0.3


class Labeller:
    """Each label is under a new reviewer's name, by which it is looked for afterwards."""

    def __init__(self, deployment: Deployment, name: str, folder: Path) -> None:
        self.acknowledged: list[str] = []
        self._deployment = deployment
        self._name = name
        self._folder = folder
        self._stopping = threading.Event()
        self._sending = ThreadPoolExecutor(1).submit(self._send_all)

    def wait_for_another(self) -> list[str]:
        """Returns all that are acknowledged by then."""
        before = len(self.acknowledged)
        wait_for(
            "a label to be acknowledged", lambda: len(self.acknowledged) > before or self._sending.done()
        )
        return self.acknowledged.copy()

    def stop(self) -> None:
        self._stopping.set()
        self._sending.result()

    def require_stored(self, settings: dict[str, str], suite: Path, reviewers: list[str]) -> None:
        require(reviewers, "No label was acknowledged.")
        (exported := self._folder / "labels.jsonl").unlink(missing_ok=True)
        Command(settings, "export", "labels", suite, exported).expect()
        stored = {reviewer for record in read_records(exported) for reviewer in record.human}
        lost = set(reviewers) - stored
        require(not lost, f"Acknowledged labels were lost: {sorted(lost)}")

    def _send_all(self) -> None:
        sheet, sent = self._folder / "sheet.jsonl", 0
        row = {"id": "1", "input": "question 1", "response": "The answer to question 1", "rubric": "quality"}
        while not self._stopping.wait(PAUSE_SECONDS if sent else 0):
            reviewer = f"{self._name}-{(sent := sent + 1)}"
            write_lines(sheet, [row | {"human": {reviewer: "pass"}}])
            if self._deployment.import_labels(sheet):
                self.acknowledged.append(reviewer)
