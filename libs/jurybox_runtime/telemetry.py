"""Trace context, as it rides on requests and messages."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

_PROPAGATOR = TraceContextTextMapPropagator()


class Telemetry:
    def __init__(self) -> None:
        provider = TracerProvider(resource=Resource({"service.name": "jurybox"}))
        self._tracer = provider.get_tracer("jurybox")

    @contextmanager
    def span(self, name: str, parent: Mapping[str, str]) -> Iterator[None]:
        """A span under the trace context that a message or request brought, or else a new trace."""
        context = _PROPAGATOR.extract(dict(parent))
        # An exception's text can quote a user's data, which stays out of traces.
        with self._tracer.start_as_current_span(
            name, context, record_exception=False, set_status_on_exception=False
        ):
            yield


def trace_context() -> dict[str, str]:
    """The current span, as W3C headers."""
    carrier: dict[str, str] = {}
    _PROPAGATOR.inject(carrier)
    return carrier
