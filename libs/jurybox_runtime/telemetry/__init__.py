"""Traces, metrics and logs. Users' text and secrets stay out of all three."""

from jurybox_runtime.telemetry.service import ApiCall, Telemetry
from jurybox_runtime.telemetry.traces import trace_context

__all__ = ["ApiCall", "Telemetry", "trace_context"]
