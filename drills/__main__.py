"""Prints a row of docs/faults.md's table for each drill, and exits with 1 if any fails."""

import argparse
import shutil
import signal
import sys
import tempfile
import traceback
from contextlib import closing
from pathlib import Path

from drills.catalogue import DRILLS
from drills.checks import DrillError
from drills.running import Runner


def main() -> int:
    parser = argparse.ArgumentParser("python -m drills", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"All of them by default: {', '.join(DRILLS)}"
    )
    parser.add_argument("--cases", type=int, default=5000, help="In each run. 5000 by default.")
    parser.add_argument("--seed", type=int, default=1, help="Picks the moment of each fault.")
    parser.add_argument("--lease", type=float, default=5, help="JURYBOX_LEASE_SECONDS. 5 by default.")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(DRILLS):
        parser.error(f"There is no drill {min(unknown)!r}. Use any of: {', '.join(DRILLS)}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers are stopped too
    folder, failed = Path(tempfile.mkdtemp(prefix="jurybox-drills-")), False
    print("| drill | calls repeated | at most | labels kept | extra time | |\n|---|---|---|---|---|---|")
    with closing(Runner(folder, arguments.cases, arguments.seed, arguments.lease)) as runner:
        for name in (name for name in DRILLS if name in (arguments.names or DRILLS)):
            try:
                result = runner.run(name)
            except Exception as error:
                if not isinstance(error, DrillError):
                    traceback.print_exc()
                failed = True
                print(f"| `{name}` | FAILED. {error}", flush=True)
            else:
                counts = f"{result.repeated} | {result.allowed} | {result.labels}"
                print(
                    f"| `{name}` | {counts} | {round(result.extra_seconds):+} s | {result.note} |", flush=True
                )
    if failed:
        print(f"The logs and reports are in {folder}")
    else:
        shutil.rmtree(folder)
    return failed


if __name__ == "__main__":
    sys.exit(main())
