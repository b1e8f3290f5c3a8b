"""Where the features are timed at one size, and what was measured there."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.measuring import measure
from tests.support.stand_in import StandIn


@dataclass(frozen=True)
class Timing:
    feature: str
    size: str
    seconds: float
    cpu_seconds: float
    calls: int = 0
    # Timings that share a feature are one row of the table, which names the slowest part.
    part: str = ""


@dataclass(eq=False)
class Bench:
    """All commands share one JURYBOX_HOME, so later features meet a database that is in use."""

    folder: Path
    scale: float
    models: StandIn
    closing: ExitStack
    timings: list[Timing] = field(default_factory=list)

    @property
    def home(self) -> str:
        return str(self.folder / "home")

    def many(self, usual: int) -> int:
        return max(1, round(usual * self.scale))

    def command(self, feature: str, size: str, suite: str, words: str) -> None:
        """Times `jurybox WORDS` in that suite's folder."""
        self.models.calls.clear()
        measured = measure(self.folder / suite, *words.split(), JURYBOX_HOME=self.home)
        self.note(Timing(feature, size, measured.seconds, measured.cpu_seconds, len(self.models.calls)))

    @contextmanager
    def timing(
        self,
        feature: str,
        size: str,
        part: str = "",
        times: int = 1,
        cpu: Callable[[], float] = time.process_time,
    ) -> Iterator[None]:
        """Times a block that does something so many times."""
        start, cpu_before = time.perf_counter(), cpu()
        yield
        seconds, cpu_seconds = time.perf_counter() - start, cpu() - cpu_before
        self.note(Timing(feature, size, seconds / times, cpu_seconds / times, part=part))

    def note(self, timing: Timing) -> None:
        self.timings.append(timing)
        figures = f"{timing.seconds:8.3f} s {timing.cpu_seconds:8.3f} s of CPU"
        print(f"{figures}  {timing.feature} ({timing.size}) {timing.part}", file=sys.stderr)
