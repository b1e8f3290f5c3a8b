"""A server's log, as text or as JSON lines, with the trace that each line belongs to."""

import json
import logging
import traceback
from datetime import UTC, datetime

from opentelemetry.trace import get_current_span

from jurybox_runtime.operations import Operations


def configure_logging(operations: Operations) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(operations))
    handler.addFilter(_may_be_shown)
    logging.basicConfig(level=operations.log_level, handlers=[handler], force=True)
    logging.captureWarnings(True)


def _may_be_shown(record: logging.LogRecord) -> bool:
    """Below a warning, libraries log whole requests, with their prompts and keys."""
    return record.levelno >= logging.WARNING or record.name.startswith("jurybox")


class _Formatter(logging.Formatter):
    def __init__(self, operations: Operations) -> None:
        super().__init__()
        self._operations = operations

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.name == "asyncio":  # its later lines show a task with its arguments or its error's text
            line["message"] = line["message"].partition("\n")[0]
        if (span := get_current_span().get_span_context()).is_valid:
            line |= {"trace_id": f"{span.trace_id:032x}", "span_id": f"{span.span_id:016x}"}
        if error := record.exc_info and record.exc_info[1]:
            shown = traceback.format_exception if self._operations.trace_content else _without_text
            line["exception"] = "".join(shown(error)).rstrip()
        if self._operations.log_format == "json":
            return json.dumps(line)
        text = "{time} {level} {logger}: {message}".format_map(line)
        text += f" (trace {line['trace_id']})" if span.is_valid else ""
        return f"{text}\n{line['exception']}" if error else text


def _without_text(error: BaseException) -> list[str]:
    """Where an error and its causes arose, and their types. Their text can quote a user's data."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    return [
        "".join(["Traceback:\n", *traceback.format_tb(each.__traceback__), f"{type(each).__qualname__}\n"])
        for each in reversed(chain)
    ]
