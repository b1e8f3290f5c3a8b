"""The messages of one span, in each of the forms that the GenAI conventions have had."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

from jurybox.records.conversations import ASSISTANT, USER
from jurybox.records.json_text import decode
from jurybox.traffic.messages import SYSTEM, Exchange, first, listed
from jurybox.traffic.otlp import Event, Span

_MESSAGE_EVENT = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")
_INDEXED = re.compile(r"(\d{1,6})\.(?:tool_calls\.(\d{1,6})\.(?:function\.)?)?(\w+)")


class CutShortError(ValueError):
    """A limit on the length of attributes leaves JSON that does not end."""


def add_content(exchange: Exchange, span: Span) -> None:
    attributes = dict(span.attributes)
    for event in span.events:  # the operation's details, or the oldest form's prompt and completion
        attributes = event.attributes | attributes
    sent, answered = _in_events(span.events)
    exchange.add([{"parts": _decoded(attributes.get("gen_ai.system_instructions"))}], SYSTEM)
    sent = _in_attributes(attributes, "gen_ai.input.messages", "gen_ai.prompt") or sent
    # The current form names every role, so one that is missing is not guessed.
    exchange.add(sent, "" if "gen_ai.input.messages" in attributes else USER)
    # Each output message is another choice, and users were shown one.
    choices = _in_attributes(attributes, "gen_ai.output.messages", "gen_ai.completion") or answered
    is_agent = attributes.get("gen_ai.operation.name") == "invoke_agent"
    exchange.add(choices if is_agent else choices[:1], ASSISTANT)


def _in_attributes(attributes: dict[str, Any], name: str, older: str) -> list[Any]:
    given = listed(_decoded(first(attributes, name, older)))
    return [_decoded(message) for message in given] or _indexed(attributes, f"{older}.")


def _decoded(value: Any) -> Any:
    """A structured value, which a span may hold as JSON text."""
    if not (isinstance(value, str) and re.match(r'\s*(\[\s*[{\]]|\{\s*")', value)):
        return value
    try:
        return decode(value)
    except ValueError:
        raise CutShortError from None


def _indexed(attributes: dict[str, Any], prefix: str) -> list[Any]:
    messages: dict[int, dict[str, Any]] = defaultdict(dict)
    calls: dict[int, dict[int, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for key, value in attributes.items():
        if key.startswith(prefix) and (found := _INDEXED.fullmatch(key, len(prefix))):
            message = messages[int(found[1])]
            (calls[int(found[1])][int(found[2])] if found[2] else message)[found[3]] = value
    for number, message in messages.items():
        message["content"] = _parts_or_text(message.get("content"))
        made = [call for _, call in sorted(calls[number].items())]
        message["tool_calls"] = made or _decoded(message.get("tool_calls"))
    return [message for _, message in sorted(messages.items())]


def _parts_or_text(content: Any) -> Any:
    with suppress(CutShortError):
        match _decoded(content):
            case [{"type": "text" | "image_url" | "tool_use" | "tool_result"}, *_] as parts:
                return parts
    return content


def _in_events(events: list[Event]) -> tuple[list[Any], list[Any]]:
    sent, choices = [], []
    for event in sorted(events, key=lambda event: event.time):
        named = _MESSAGE_EVENT.fullmatch(event.name)
        if not named and event.name != "gen_ai.choice":
            continue
        body = _decoded(event.body or event.attributes.get("gen_ai.event.content") or event.attributes)
        body = body if isinstance(body, dict) else {"content": body}
        if named:
            sent.append({**body, "role": named[1], "tool_calls": _decoded(body.get("tool_calls"))})
        elif body.get("index", "0") == "0":
            message = _decoded(body.get("message", {}))
            # Instrumentations put a choice's tool calls in its message, or beside it.
            choices.append(body | message if isinstance(message, dict) else message)
    return sent, choices
