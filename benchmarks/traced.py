"""How large a hosted run's trace is, and what its processes use.

Usage: python -m benchmarks.traced [CASES]
"""

import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg

from benchmarks.cost_per_call import calls_so_far, stand_in, write_suite
from benchmarks.hosted import SERVICES, cpu_seconds
from benchmarks.measuring import measure
from tests.observability.observers import Receiver, get, operations_urls, unconnected
from tests.support.servers import Installation, Nats, Postgres


def peak_mb(pid: int) -> int:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


def main(cases: int = 100_000) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url, receiver = stack.enter_context(stand_in()), stack.enter_context(closing(Receiver()))
        postgres = stack.enter_context(closing(Postgres()))
        settings = receiver.settings | {
            "JURYBOX_NATS_URL": stack.enter_context(closing(Nats(folder / "nats"))).url,
            "JURYBOX_DATABASE_URL": postgres.new_database(),
            "JURYBOX_ALLOWED_HOSTS": "127.0.0.1",
        }
        with closing(Installation(folder, **settings)) as installation:
            installation.serve(*SERVICES)
            write_suite(folder, url, cases)
            before = cpu_seconds(installation)
            measured = measure(folder, "run", "suite.yaml", "--out", "out", **installation.client_settings)
            calls, spent = calls_so_far(url), cpu_seconds(installation) - before
            print(f"{cases:,} cases and {calls:,} calls in {measured.seconds:.0f} s")
            print(f"CPU of the services per call: {1000 * spent / calls:.2f} ms")
            for service, process in zip(SERVICES, installation.processes, strict=True):
                print(f"{service}: {peak_mb(process.pid)} MB at the peak")
            for scrape in "first", "next":
                time.sleep(3)
                start = time.perf_counter()
                get(f"{operations_urls(installation.log)[-1]}/metrics")
                print(f"The aggregator's {scrape} scrape: {1000 * (time.perf_counter() - start):.0f} ms")
        with psycopg.connect(settings["JURYBOX_DATABASE_URL"]) as connection:
            (size,) = connection.execute("SELECT pg_database_size(current_database())").fetchall()[0]
        trace = receiver.trace_of(*receiver.named("SubmitRun"))
        print(f"The database: {size / 1e6:.0f} MB")
        print(f"The trace: {len(trace):,} spans, of which {len(unconnected(trace))} with no parent")
        print(f"All spans as OTLP: {sum(map(len, receiver.requests)) / 1e6:.2f} MB")
        print(dict(Counter(span.name for span in trace)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
