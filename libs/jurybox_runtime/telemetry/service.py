"""What one service reports of its API calls and its tasks."""

import logging
import time
from asyncio import CancelledError
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

from opentelemetry.context import attach, detach
from opentelemetry.trace import Span, SpanKind, use_span
from opentelemetry.util.types import AttributeValue

from jurybox.errors import InputError, UnavailableError
from jurybox_proto.bus_pb2 import Ready, Task
from jurybox_proto.bus_pb2 import Span as Batch
from jurybox_runtime.telemetry.calls import CallWatch
from jurybox_runtime.telemetry.traces import Traces, context_of, mark_failed

if TYPE_CHECKING:
    from jurybox_runtime.telemetry.metrics import Metrics

# A stage's first cases are traced whole. The other limits are for each trace, kind of task and process.
DETAILED_CASES = 100
LATER_TASKS = 20
FAILED_TASKS = 20
STEPS = 50

logger = logging.getLogger(__name__)


@dataclass
class ApiCall:
    """`name` is a method or a route's template, never a path. It may be set once routing has found it."""

    name: str
    outcome: str = "ok"

    def answered(self, http_status: int) -> None:
        """For a server that answers with an error instead of raising it."""
        if http_status >= 400:
            self.outcome = (
                "refused" if http_status < 500 else "unavailable" if http_status == 503 else "error"
            )


@dataclass
class TaskRecord:
    calls: CallWatch | None
    outcome: str = "done"


class Telemetry:
    """With no arguments it only hands trace context on."""

    def __init__(
        self, traces: Traces | None = None, metrics: "Metrics | None" = None, service: str = "jurybox"
    ) -> None:
        self.metrics = metrics
        self._traces = traces or Traces({})
        self._tracer = self._traces.tracer(service)

    def of(self, service: str) -> "Telemetry":
        return Telemetry(self._traces, self.metrics, f"jurybox-{service}")

    @contextmanager
    def span(self, name: str, parent: Mapping[str, str], protocol: str = "grpc") -> Iterator[ApiCall]:
        """Trace, count and log an API call. `parent` is its headers, which may name the caller's trace."""
        call, start = ApiCall(name), time.perf_counter()
        span = self._tracer.start_span(name, context_of(parent), SpanKind.SERVER)
        with _current(span):
            try:
                yield call
            except BaseException as error:
                call.outcome = _outcome(error)
                raise
            finally:
                seconds = time.perf_counter() - start
                span.update_name(call.name)
                span.set_attributes({"jurybox.protocol": protocol, "jurybox.outcome": call.outcome})
                if call.outcome in ("error", "unavailable"):
                    mark_failed(span, call.outcome)
                if self.metrics:
                    self.metrics.api_call(protocol, call.name, call.outcome, seconds)
                logger.info("%s %s: %s in %.3f s", protocol, call.name, call.outcome, seconds)

    @contextmanager
    def step(self, topic: str, ready: Ready) -> Iterator[None]:
        """Handle a message that has no task."""
        with _under(ready):
            wanted = self._traces.has_room(topic, STEPS)
            with _current(self._consumer_span(topic, topic, ready, {})) if wanted else nullcontext():
                yield

    @contextmanager
    def task(self, topic: str, ready: Ready, task: Task, attempt: int) -> Iterator[TaskRecord]:
        """A task with no span hands its parent's context on, so the trace stays in one piece."""
        kind, start, traces = task.WhichOneof("kind") or "", time.time_ns(), self._traces
        attributes: dict[str, AttributeValue] = {"jurybox.task": ready.work_id, "jurybox.attempt": attempt}
        detailed = True
        if isinstance(batch := getattr(task, kind, None), Batch):
            attributes |= {"jurybox.batch.start": batch.start, "jurybox.batch.end": batch.end}
            detailed = batch.start < DETAILED_CASES
        watched = traces.exported or self.metrics
        record = TaskRecord(
            CallWatch(traces, self._tracer, self.metrics, kind, detailed) if watched else None
        )
        with _under(ready):
            wanted = detailed or traces.has_room(kind, LATER_TASKS)
            span = self._consumer_span(kind, topic, ready, attributes) if wanted else None
            with _current(span) if span else nullcontext():
                try:
                    yield record
                except Exception:
                    record.outcome = "failed"
                    raise
                finally:
                    if record.outcome == "failed" and span:
                        mark_failed(span, record.outcome)
                    elif record.outcome == "failed" and traces.has_room(f"failed {kind}", FAILED_TASKS):
                        with _current(late := self._consumer_span(kind, topic, ready, attributes, start)):
                            mark_failed(late, record.outcome)
                    seconds = (time.time_ns() - start) / 1e9
                    if self.metrics:
                        self.metrics.task(kind, record.outcome, attempt, seconds)
                    logger.info(
                        "%s task of run %r: %s in %.3f s", kind, ready.run_id, record.outcome, seconds
                    )

    def _consumer_span(
        self,
        name: str,
        topic: str,
        ready: Ready,
        more: Mapping[str, AttributeValue],
        start: int | None = None,
    ) -> Span:
        attributes = {
            "messaging.operation.type": "process",
            "messaging.destination.name": str(topic),
            "jurybox.project": ready.project,
            "jurybox.run": ready.run_id,
            **more,
        }
        return self._tracer.start_span(str(name), None, SpanKind.CONSUMER, attributes, start_time=start)


@contextmanager
def _under(ready: Ready) -> Iterator[None]:
    token = attach(context_of(ready.trace_context))
    try:
        yield
    finally:
        detach(token)


def _current(span: Span) -> AbstractContextManager[Span]:
    # An exception's text can quote a user's data, which stays out of traces.
    return use_span(span, end_on_exit=True, record_exception=False, set_status_on_exception=False)


def _outcome(error: BaseException) -> str:
    if isinstance(error, CancelledError | GeneratorExit):
        return "cancelled"
    if isinstance(error, InputError):
        return "refused"
    return "unavailable" if isinstance(error, UnavailableError) else "error"
