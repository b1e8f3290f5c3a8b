"""What a task reports of its calls to models and applications."""

import time
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from opentelemetry.trace import SpanKind, Tracer
from opentelemetry.util.types import AttributeValue

from jurybox_runtime.telemetry.traces import Traces, mark_failed

if TYPE_CHECKING:
    from jurybox_runtime.telemetry.metrics import Metrics

# Past the cases that are traced whole: for each trace, kind of task and process.
TROUBLED_CALLS = 100
OK = "ok"

# The position of the case that this asyncio task is working on. Below zero is an item from outside the run.
case_position: ContextVar[int | None] = ContextVar("case_position", default=None)


@dataclass(frozen=True, slots=True)
class Peer:
    host: str
    model: str  # empty for an application or a search API


@dataclass(slots=True)
class Call:
    """One question, with all its retries."""

    peer: Peer
    start: int = field(default_factory=time.time_ns)
    # When each request ended, and how.
    requests: list[tuple[int, str]] = field(default_factory=list)
    failure: str = ""
    # Asked only if the call gets a span, and told whether users' text is wanted.
    describe: Callable[[bool], Mapping[str, AttributeValue]] | None = None


@dataclass(frozen=True, slots=True)
class CallWatch:
    traces: Traces
    tracer: Tracer
    metrics: "Metrics | None"
    kind: str
    detailed: bool

    def requested(self, call: Call, outcome: str, seconds: float) -> None:
        call.requests.append((time.time_ns(), outcome))
        call.failure = "" if outcome == OK else outcome
        if self.metrics:
            self.metrics.request(call.peer, outcome, seconds)

    def ended(self, call: Call) -> None:
        """The span is made afterwards, when it is known whether the call met trouble."""
        if not (self.traces.exported and call.requests):
            return
        # Retries have room of their own, so that a burst of 429s cannot crowd out the failures.
        trouble = "failed" if call.failure else "retried" if len(call.requests) > 1 else ""
        if self.detailed or (trouble and self.traces.has_room(f"{trouble} call {self.kind}", TROUBLED_CALLS)):
            self._trace(call)

    def _trace(self, call: Call) -> None:
        name = f"chat {call.peer.model}" if call.peer.model else "request"
        span = self.tracer.start_span(name, kind=SpanKind.CLIENT, start_time=call.start)
        span.set_attributes({"server.address": call.peer.host, "jurybox.requests": len(call.requests)})
        if (position := case_position.get()) is not None:
            span.set_attribute("jurybox.case.position", position)
        if call.describe:
            span.set_attributes(call.describe(self.traces.with_content))
        for moment, outcome in call.requests:
            if outcome != OK:
                span.add_event("request failed", {"error.type": outcome}, moment)
        if call.failure:
            mark_failed(span, call.failure)
        span.end(call.requests[-1][0])
