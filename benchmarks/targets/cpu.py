"""CPU per model call, against a stand-in that answers at once."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.stand_in import stand_in
from benchmarks.targets.rows import Row
from benchmarks.targets.tools import JURYBOX, PEERS, Effort, effort, hosted

CASES = 2000
REPEATS = 3


def cpu() -> Iterator[Row]:
    """The tools take turns, so that a slow spell of the machine falls on all of them."""
    efforts: dict[str, list[Effort]] = {tool: [] for tool in (JURYBOX, *PEERS)}
    on_servers = []
    with stand_in() as url:
        for _ in range(REPEATS):
            for tool, made in efforts.items():
                made.append(effort(tool, url, CASES))
            on_servers.append(_hosted_ms(url))
    ms = {tool: median(each.ms_per_call for each in made) for tool, made in efforts.items()}
    best = min(ms[peer] for peer in PEERS)
    figures = "; ".join(
        f"{tool} {ms[tool]:.2f} ms and {median(each.measured.peak_mb for each in made):.0f} MB"
        for tool, made in efforts.items()
    )
    yield Row(
        "CPU per model call, embedded",
        "1/3 of the best peer's, aiming for 1/5",
        f"1/{best / ms[JURYBOX]:.1f}: {figures}",
        ms[JURYBOX] <= best / 3,
    )
    summed, nats, postgres = map(median, zip(*on_servers, strict=True))
    yield Row(
        "The same, hosted, summed over the command and all services",
        "1/2 of the best peer's",
        f"1/{best / summed:.1f}: {summed:.2f} ms. NATS adds {nats:.3f} ms, and PostgreSQL {postgres:.2f} ms",
        summed <= best / 2,
    )


def _hosted_ms(url: str) -> list[float]:
    with TemporaryDirectory() as folder, hosted(Path(folder), judge_runners=2) as site:
        before = site.cpu_seconds()
        made = effort(JURYBOX, url, CASES, **site.installation.client_settings)
        spent = [after - start for start, after in zip(before, site.cpu_seconds(), strict=True)]
    spent[0] += made.measured.cpu_seconds
    return [1000 * seconds / made.calls for seconds in spent]
