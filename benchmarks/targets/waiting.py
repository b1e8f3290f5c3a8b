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
    """Calls are slower here. At 200 ms, four runners and PostgreSQL would be bound by two cores."""
    yield from map(_four_runners_against_one, (0.4, 0.8))


def _four_runners_against_one(call_seconds: float) -> Row:
    judging, whole = [], []
    for count in 1, 4:
        with (
            stand_in(call_seconds) as url,
            TemporaryDirectory() as folder,
            hosted(Path(folder), count) as site,
        ):
            made = effort(JURYBOX, url, CASES, {"bot": 64}, **site.installation.client_settings)
            counts = counts_at(url)
        judging.append(counts.last_vote_time - counts.first_vote_time)
        whole.append(made.measured.seconds)
    gain = judging[0] / judging[1]
    result = (
        f"{gain:.2f}x from the first vote to the last ({judging[0]:.0f} s to {judging[1]:.0f} s), "
        f"and {whole[0] / whole[1]:.2f}x for the whole command"
    )
    measure = f"From 1 to 4 judge-runners, at {call_seconds * 1000:.0f} ms a call"
    return Row(measure, "3.5x the throughput", result, gain >= 3.5)
