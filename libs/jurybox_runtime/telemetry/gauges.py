"""Metrics that are read when Prometheus asks."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from jurybox.errors import UnavailableError
from jurybox.phrases import word_for
from jurybox_proto.review_pb2 import ReviewReason
from jurybox_proto.run_pb2 import RunState
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.store.database import Database
from jurybox_runtime.telemetry.survey import RESULT_STATUSES, Figures, Survey
from jurybox_runtime.vitals import Vitals

FRESH_SECONDS = 2
PATIENCE_SECONDS = 3

_QUEUES = [topic for topic in Topic if topic is not Topic.ADVANCE]
_STATES, _REASONS = (
    [word_for(enum, value) for value in enum.values()[1:]] for enum in (RunState, ReviewReason)
)
# Each gauge's meaning, its label, and the values that are shown even at zero.
_GAUGES: dict[str, tuple[str, str, Sequence[str]]] = {
    "queue_depth": ("Tasks that no worker holds.", "topic", _QUEUES),
    "queue_age_seconds": ("How long the oldest of those has waited.", "topic", _QUEUES),
    "tasks_in_hand": ("Tasks that workers hold.", "topic", _QUEUES),
    "runs": ("Runs that are running, or that ended in the last day.", "state", _STATES),
    "recent_results": ("Results in the last day's reports.", "status", RESULT_STATUSES),
    "recent_gates": ("Gates in the last day's reports.", "outcome", ("seated", "withheld")),
    "recent_judges": ("Judges at those gates.", "standing", ("seated", "eligible", "ineligible")),
    "recent_releases": ("The last day's release decisions.", "decision", ("ship", "review", "block")),
    "recent_spend_usd": ("The whole cost of the runs in jurybox_runs.", "project", ()),
    "review_backlog": ("Items that the last week's runs leave to people.", "reason", _REASONS),
}


class InstallationGauges(Collector):
    """They are absent while the database is out of reach, and never stale."""

    def __init__(self) -> None:
        self._survey = Survey()
        self._reading: asyncio.Task[None] | None = None
        self._figures: Figures | None = None
        self._read_at = 0.0

    async def refresh(self, database: Database) -> None:
        if self._reading is None or (
            self._reading.done() and time.monotonic() - self._read_at > FRESH_SECONDS
        ):
            self._reading = asyncio.create_task(self._read(database))
        await asyncio.wait([self._reading], timeout=PATIENCE_SECONDS)

    async def _read(self, database: Database) -> None:
        self._figures = None
        with suppress(UnavailableError):
            self._figures = await database.read(self._survey.read)
        self._read_at = time.monotonic()

    def collect(self) -> Iterator[Metric]:
        if (figures := self._figures) is None:
            return
        for name, (meaning, label, always) in _GAUGES.items():
            gauge = GaugeMetricFamily(f"jurybox_{name}", meaning, labels=[label])
            for value in sorted({*always, *(value for each, value in figures if each == name)}):
                gauge.add_metric([value], figures[name, value])
            yield gauge


class ProcessGauges(Collector):
    def __init__(self, services: Sequence[str], vitals: Vitals) -> None:
        self._services = services
        self._vitals = vitals

    def collect(self) -> Iterator[Metric]:
        vitals = self._vitals
        # Kubernetes gives every series a label named "service" already.
        ready = GaugeMetricFamily("jurybox_ready", "Whether /readyz passes.", labels=["component"])
        for service in self._services:
            ready.add_metric([service], not vitals.unready)
        reachable = GaugeMetricFamily("jurybox_reachable", "Whether it answers.", labels=["dependency"])
        for dependency, answers in vitals.reachable.items():
            reachable.add_metric([dependency], answers)
        again = CounterMetricFamily("jurybox_redeliveries", "Messages that came again.", labels=["topic"])
        for topic in Topic:
            again.add_metric([topic], vitals.bus.redeliveries[topic] if vitals.bus else 0)
        yield from (ready, reachable, again)
