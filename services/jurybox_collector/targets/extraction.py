"""Finding the answer, the passages and the tool calls in what an HTTP target sent."""

import json
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import Any

from jmespath.parser import ParsedResult

from jurybox.records import passages, tool_calls
from jurybox.records.json_text import well_formed
from jurybox.suite.reply_paths import compiled_path
from jurybox_collector.targets.events import Event
from jurybox_collector.targets.text_paths import text_paths
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNAVAILABLE, FAILURE_CAUSE_UNREADABLE
from jurybox_proto.stored_pb2 import Response
from jurybox_proto.suite_pb2 import HttpTarget
from jurybox_runtime.calls.completions import parse_json
from jurybox_runtime.calls.failures import CallError, without_secrets

NO_END_MARK = "close"
_PATHS_NAMED = 20
_END_NAMES = ("done", "end", "complete", "completed", "message_end", "message_stop", "response.completed")
_TEXT_EVENTS = {"", "message", "token", "data", "delta", "chunk", "text"}


class PathError(CallError):
    """A path of the suite does not fit the reply."""

    def __init__(self, message: str) -> None:
        super().__init__(FAILURE_CAUSE_UNREADABLE, message)


class Paths:
    def __init__(self, http: HttpTarget) -> None:
        self.http = http
        self._compiled: dict[str, ParsedResult] = {}
        for key in ("answer", "context", "tool_calls", "done", "session"):
            with suppress(ValueError):  # `done` need not be a path
                self._compiled[key] = compiled_path(getattr(http, key))

    def find(self, key: str, document: Any) -> Any:
        try:
            found = self._compiled[key].search(document) if key in self._compiled else None
        # The library lets Python's own errors out, as when it compares a text with a number.
        except (ValueError, TypeError, OverflowError, RecursionError):
            return None
        return None if found is False else found


class Extraction:
    """Gathers a response from one reply, or from each event of a stream."""

    def __init__(self, paths: Paths, secrets: Collection[str]) -> None:
        self._paths = paths
        self._secrets = secrets
        self._pieces: list[str] = []
        self._context: list[Any] | None = None
        # A stream may send the same passages with every event.
        self._known: set[str] = set()
        self._calls: list[Any] = []
        # The pieces of each call's arguments, by its position.
        self._arguments: dict[int, list[str]] = {}
        self._text_paths: dict[str, None] = {}
        self.session_id: str | None = None

    def add_reply(self, text: str, content_type: str) -> None:
        if not self._paths.http.answer and content_type == "text/plain":
            self._pieces.append(text)
            return
        try:
            document = parse_json(text)
        except ValueError:
            raise CallError(
                FAILURE_CAUSE_UNREADABLE, f"The reply is {content_type}, and is not JSON."
            ) from None
        answer = self._add(document)
        if answer is not None:
            self._pieces.append(answer if isinstance(answer, str) else _as_json(answer))

    def add_event(self, event: Event) -> bool:
        """Whether the event marks the end of the stream."""
        data = without_secrets(event.data, self._secrets)
        try:
            document = parse_json(data)
        except ValueError:
            document = None
        if event.name == "error" or (isinstance(document, dict) and document.get("error")):
            raise CallError(FAILURE_CAUSE_UNAVAILABLE, "The stream reported an error.")
        last = self._is_last(event, document)
        if self._paths.http.answer or (data.startswith("{") and isinstance(document, dict)):
            if isinstance(piece := self._add(document), str):
                self._pieces.append(piece)
        elif event.name in _TEXT_EVENTS and not last:
            self._pieces.append(data)
        return last

    def response(self) -> Response:
        http = self._paths.http
        for position, pieces in self._arguments.items():
            self._calls[position]["function"]["arguments"] = "".join(pieces)
        try:
            context = passages(self._context or [])
            calls = tool_calls(self._calls)
        except ValueError as error:
            raise PathError(f"What the context or tool_calls path finds cannot be read: {error}") from None
        # A secret that was streamed in pieces shows only now.
        text = well_formed(without_secrets("".join(self._pieces), self._secrets))
        if not self._pieces and not calls:
            texts = ", ".join(islice(self._text_paths, _PATHS_NAMED))
            problem = (
                f"The answer path {http.answer!r} finds nothing" if http.answer else "No answer path is set"
            )
            raise PathError(f"{problem}." + f" The reply has text at: {texts}." * bool(texts))
        if not text.strip() and not calls:
            raise CallError(FAILURE_CAUSE_UNREADABLE, "The answer is empty.")
        return Response(
            text=text, context=context, reports_context=self._context is not None, tool_calls=calls
        )

    def _add(self, document: Any) -> Any:
        """Note the session, passages and tool calls, and return the answer."""
        if not self._pieces and len(self._text_paths) < _PATHS_NAMED:
            self._text_paths |= dict.fromkeys(islice(text_paths(document), _PATHS_NAMED))
        if isinstance(session_id := self._paths.find("session", document), str | int):
            self.session_id = str(session_id)
        if (context := self._paths.find("context", document)) is not None:
            self._add_passages(_listed(context))
        for call in _listed(self._paths.find("tool_calls", document) or []):
            self._add_call(call)
        if not self._paths.http.answer:
            return document if isinstance(document, str) else None
        return self._paths.find("answer", document)

    def _add_passages(self, found: list[Any]) -> None:
        self._context = self._context or []
        spelt = list(map(_as_json, found))
        self._context += [each for each, text in zip(found, spelt, strict=True) if text not in self._known]
        self._known.update(spelt)

    def _add_call(self, call: Any) -> None:
        """OpenAI's streams send a call's name first, and then its arguments in pieces."""
        match call, self._calls:
            case {"function": {"arguments": str(more)} as function}, [*_, {"function": dict(earlier)}] if (
                not function.get("name")
            ):
                start = [str(earlier.get("arguments") or "")]
                self._arguments.setdefault(len(self._calls) - 1, start).append(more)
            case _:
                self._calls.append(call)

    def _is_last(self, event: Event, document: Any) -> bool:
        if mark := self._paths.http.done:
            return mark in (event.name, event.data) or bool(self._paths.find("done", document))
        if event.data == "[DONE]" or event.name in _END_NAMES:
            return True
        return isinstance(document, dict) and (
            document.get("done") is True or any(document.get(key) in _END_NAMES for key in ("type", "event"))
        )


def _as_json(found: Any) -> str:
    try:
        return json.dumps(found, ensure_ascii=False)
    except (RecursionError, TypeError):
        raise PathError("What a path finds is nested too deeply, or is not JSON.") from None


def _listed(found: Any) -> list[Any]:
    return found if isinstance(found, list) else [found]
