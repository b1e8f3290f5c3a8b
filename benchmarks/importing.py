"""The time to import 100,000 cases into a golden set, to approve and to export them, through the command."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import measure
from jurybox.records import write_records
from jurybox_proto.record_pb2 import Record

ROWS = 100_000


def case(number: int) -> Record:
    return Record(
        id=f"case-{number}",
        input=(
            f"I started in month {number % 12 + 1}. How much leave is left after {number} hours of overtime?"
        ),
        reference="Staff get 25 days a year, in proportion to the months that they have worked.",
        locale=("en", "de", "el")[number % 3],
        tags=["leave", f"group-{number % 40}"],
        fields={"state": "pending"},
    )


def main() -> None:
    for ending in "jsonl", "csv", "xlsx":
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "suite.yaml").write_text(json.dumps({"name": "benchmark"}))
            write_records(folder / f"in.{ending}", map(case, range(ROWS)))
            for verb, file in ("import", "in"), ("export", "out"):
                print(
                    f"{verb} {ROWS:,} cases as {ending}: "
                    f"{measure(folder, 'cases', verb, 'suite.yaml', f'{file}.{ending}')}"
                )
            print(f"approve them: {measure(folder, 'cases', 'approve', 'suite.yaml', '--all')}")


if __name__ == "__main__":
    main()
