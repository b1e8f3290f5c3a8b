"""A process's spans: where they go, and how many one trace may have."""

import logging
from collections import Counter
from collections.abc import Mapping

from opentelemetry.context import Context
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
from opentelemetry.trace import Span, StatusCode, Tracer, get_current_span
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

TRACES_REMEMBERED = 1000
_PROPAGATOR = TraceContextTextMapPropagator()

logger = logging.getLogger(__name__)


class Traces:
    def __init__(self, environment: Mapping[str, str], *, with_content: bool = False) -> None:
        self.with_content = with_content
        self._processor = _exporter(environment)
        self._spans: dict[int, Counter[str]] = {}

    @property
    def exported(self) -> bool:
        return self._processor is not None

    def tracer(self, service: str) -> Tracer:
        """Services that share a process keep their own names, unless OTEL_SERVICE_NAME gives one for all."""
        resource = Resource({"service.name": service}).merge(OTELResourceDetector().detect())
        provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        if self._processor:
            provider.add_span_processor(self._processor)
        return provider.get_tracer("jurybox")

    def has_room(self, kind: str, most: int) -> bool:
        """Whether the current trace has had fewer than `most` such spans from this process. Counts one."""
        trace_id = get_current_span().get_span_context().trace_id
        spans = self._spans[trace_id] = self._spans.pop(trace_id, Counter())
        if len(self._spans) > TRACES_REMEMBERED:
            del self._spans[next(iter(self._spans))]
        spans[kind] += 1
        return spans[kind] <= most

    def close(self) -> None:
        if self._processor:
            self._processor.shutdown()


def trace_context() -> dict[str, str]:
    """The current span, as W3C headers."""
    carrier: dict[str, str] = {}
    _PROPAGATOR.inject(carrier)
    return carrier


def context_of(carrier: Mapping[str, str]) -> Context:
    return _PROPAGATOR.extract(dict(carrier))


def mark_failed(span: Span, cause: str) -> None:
    """By a fixed word, since an error's own text can quote a user's data."""
    span.set_attribute("error.type", cause)
    span.set_status(StatusCode.ERROR)


def _exporter(environment: Mapping[str, str]) -> SpanProcessor | None:
    def otlp(name: str) -> str | None:
        return environment.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or environment.get(
            f"OTEL_EXPORTER_OTLP_{name}"
        )

    if not otlp("ENDPOINT") or environment.get("OTEL_TRACES_EXPORTER") == "none":
        return None
    if otlp("PROTOCOL") not in (None, "", "grpc"):
        logger.warning("No traces are sent. Set OTEL_EXPORTER_OTLP_PROTOCOL to grpc, the only one supported.")
        return None
    from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    return BatchSpanProcessor(OTLPSpanExporter())
