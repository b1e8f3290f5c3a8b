"""How large a hosted run's trace is, and what its processes use.

Usage: python -m benchmarks.traced [CASES]
"""

import re
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg

from benchmarks.measuring import measure
from benchmarks.stand_in import counts_at, stand_in
from benchmarks.targets.tools import hosted, services
from benchmarks.targets.workload import RUN, workload
from tests.observability.observers import Receiver, get, operations_urls, unconnected

JUDGE_RUNNERS = 2


def peak_mb(pid: int) -> int:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


def main(cases: int = 20_000) -> None:
    with (
        stand_in() as url,
        closing(Receiver()) as receiver,
        workload(url, cases) as folder,
        ExitStack() as stack,
    ):
        site = stack.enter_context(hosted(folder, JUDGE_RUNNERS, **receiver.settings))
        with closing(site.installation) as installation:
            before = site.cpu_seconds()[0]
            measured = measure(folder, *RUN, **installation.client_settings)
            calls, spent = counts_at(url).calls, site.cpu_seconds()[0] - before
            print(f"{cases:,} cases and {calls:,} calls in {measured.seconds:.0f} s")
            print(f"CPU of the services per call: {1000 * spent / calls:.2f} ms")
            for service, process in zip(services(JUDGE_RUNNERS), installation.processes, strict=True):
                print(f"{service}: {peak_mb(process.pid)} MB at the peak")
            for scrape in "first", "next":
                time.sleep(3)
                start = time.perf_counter()
                get(f"{operations_urls(installation.log)[-1]}/metrics")
                print(f"The aggregator's {scrape} scrape: {1000 * (time.perf_counter() - start):.0f} ms")
        with psycopg.connect(installation.settings["JURYBOX_DATABASE_URL"]) as connection:
            (size,) = connection.execute("SELECT pg_database_size(current_database())").fetchall()[0]
        trace = receiver.trace_of(*receiver.named("SubmitRun"))
        print(f"The database: {size / 1e6:.0f} MB")
        print(f"The trace: {len(trace):,} spans, of which {len(unconnected(trace))} with no parent")
        print(f"All spans as OTLP: {sum(map(len, receiver.requests)) / 1e6:.2f} MB")
        print(dict(Counter(span.name for span in trace)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
