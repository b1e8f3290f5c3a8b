"""How long a run takes when the endpoint is what it waits for."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.stand_in import counts_at, stand_in
from benchmarks.targets.rows import Row
from benchmarks.targets.tools import JURYBOX, TOOLS, effort, hosted
from benchmarks.targets.workload import JUDGES

CASES = 2000
CALL_SECONDS = 0.2
# In proportion to the calls that each model gets.
IN_FLIGHT = {"bot": 37, **dict.fromkeys(JUDGES, 73)}
PER_SECOND = 50
# 1,400 calls each. Jurybox spends 300 of its own on testing the judges.
LIMITED_CASES = dict.fromkeys(TOOLS, 200) | {JURYBOX: 157}


def latency() -> Iterator[Row]:
    in_flight, ratios, figures = sum(IN_FLIGHT.values()), {}, []
    for tool in TOOLS:
        with stand_in(CALL_SECONDS) as url:
            made = effort(tool, url, CASES, IN_FLIGHT)
            if tool == JURYBOX:
                assert counts_at(url).most_in_flight <= in_flight
        ratios[tool] = made.measured.seconds / (made.calls * CALL_SECONDS / in_flight)
        figures.append(f"{tool} {ratios[tool]:.2f}x ({made.measured.seconds:.1f} s)")
    measure = f"200 ms a call, {in_flight} calls in flight in all"
    yield Row(measure, "1.2x the ideal time", "; ".join(figures), ratios[JURYBOX] <= 1.2)


def limit() -> Iterator[Row]:
    met, figures = False, []
    for tool, cases in LIMITED_CASES.items():
        with stand_in(per_second=PER_SECOND) as url:
            made = effort(tool, url, cases)
        ratio = made.measured.seconds / (made.calls / PER_SECOND)
        figures.append(f"{tool} {ratio:.2f}x and {made.refusals:,}")
        met |= tool == JURYBOX and ratio <= 1.1 and made.refusals < 100
    measure = f"1,400 calls to an endpoint that takes {PER_SECOND} a second"
    yield Row(measure, "1.1x the ideal time, and under 100 refusals", "; ".join(figures), met)


def runners() -> Iterator[Row]:
    seconds = {}
    for count in 1, 4:
        with (
            stand_in(CALL_SECONDS) as url,
            TemporaryDirectory() as folder,
            hosted(Path(folder), count) as site,
        ):
            made = effort(JURYBOX, url, 2 * CASES, {"bot": 64}, **site.installation.client_settings)
        seconds[count] = made.measured.seconds
    gain = seconds[1] / seconds[4]
    result = f"{gain:.2f}x: {seconds[1]:.1f} s and {seconds[4]:.1f} s"
    yield Row("From 1 to 4 judge-runners, at 200 ms a call", "3.5x the throughput", result, gain >= 3.5)
