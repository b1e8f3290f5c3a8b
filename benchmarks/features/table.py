"""The timings at both sizes, as a Markdown table."""

from collections import defaultdict
from collections.abc import Iterator

from benchmarks.features.bench import Timing


def table(usual: list[Timing], tenfold: list[Timing]) -> Iterator[str]:
    """A feature of several parts shows the one that is slowest at ten times the size."""
    yield "| feature | usual size | time | CPU | time at 10x | CPU at 10x | CPU ratio | calls at 10x |"
    yield "|---|---|---|---|---|---|---|---|"
    features: dict[str, list[tuple[Timing, Timing]]] = defaultdict(list)
    for small, large in zip(usual, tenfold, strict=True):
        features[small.feature].append((small, large))
    for feature, parts in features.items():
        small, large = max(parts, key=lambda both: both[1].seconds)
        cells = (
            f"{feature}; the slowest of {len(parts)} is {large.part}" if len(parts) > 1 else feature,
            small.size,
            *map(_duration, (small.seconds, small.cpu_seconds, large.seconds, large.cpu_seconds)),
            f"{large.cpu_seconds / small.cpu_seconds:.1f}",
            f"{large.calls:,}" if large.calls else "",
        )
        yield f"| {' | '.join(cells)} |"


def _duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{1000 * seconds:.{0 if seconds >= 0.001 else 2}f} ms"
