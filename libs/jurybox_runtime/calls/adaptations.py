"""Changing a request to what an endpoint accepts, as its errors ask."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Any

from jurybox_proto import item_pb2
from jurybox_runtime.calls.failures import StatusError


class Adaptation(StrEnum):
    NO_TEMPERATURE = "temperature left out"
    MAX_COMPLETION_TOKENS = "max_completion_tokens sent for max_tokens"
    NO_MAX_TOKENS = "max_tokens left out, as over the model's limit"
    NO_RESPONSE_FORMAT = "response_format left out, and JSON asked for in the prompt"
    NO_SYSTEM_MESSAGE = "instructions sent in the user's message"


ROOM_PARAMETERS = ("max_tokens", "max_completion_tokens")
_LEFT_OUT = {
    Adaptation.NO_TEMPERATURE: ("temperature",),
    Adaptation.MAX_COMPLETION_TOKENS: ("max_tokens",),
    Adaptation.NO_MAX_TOKENS: ROOM_PARAMETERS,
    Adaptation.NO_RESPONSE_FORMAT: ("response_format",),
}
_MENTIONS = {
    Adaptation.NO_TEMPERATURE: re.compile(r"\btemperature\b"),
    Adaptation.MAX_COMPLETION_TOKENS: re.compile(r"\bmax_completion_tokens\b"),
    Adaptation.NO_RESPONSE_FORMAT: re.compile(
        r"response.(format|schema|mime.type)|json.(schema|mode)|structured output"
    ),
}
_TOO_LONG = re.compile(r"context (length|size|window)|too (large|long)")
_TOO_MUCH_ROOM = re.compile(r"max_(completion_)?tokens\W*(\d+ )?(is too large|cannot be greater|> \d)")
_NO_SYSTEM_ROLE = re.compile(
    r"system role not supported|does not support 'system'|developer instruction is not enabled"
)


def adaptation_for(error: StatusError, sent: Mapping[str, Any]) -> Adaptation | None:
    """The change that the error asks for, unless it is made already."""
    if error.status not in (400, 422) or error.failure.cause != item_pb2.FAILURE_CAUSE_REJECTED:
        return None
    return next((each for each in _asked_for(error) if adapted(sent, [each]) != sent), None)


def _asked_for(error: StatusError) -> Iterator[Adaptation]:
    """Only the error is read: a deployment's name says nothing of what it accepts."""
    detail, blamed = error.detail.lower(), error.parameter.split(".")[0]
    if _TOO_MUCH_ROOM.search(detail):
        yield Adaptation.NO_MAX_TOKENS
    elif _NO_SYSTEM_ROLE.search(detail):
        yield Adaptation.NO_SYSTEM_MESSAGE
    elif not _TOO_LONG.search(detail):
        for adaptation, mention in _MENTIONS.items():
            if blamed in _LEFT_OUT[adaptation] if blamed else mention.search(detail):
                yield adaptation


def adapted(body: Mapping[str, Any], adaptations: Sequence[Adaptation]) -> Mapping[str, Any]:
    changed = dict(body)
    if Adaptation.MAX_COMPLETION_TOKENS in adaptations and "max_tokens" in body:
        changed["max_completion_tokens"] = body["max_tokens"]
    if Adaptation.NO_SYSTEM_MESSAGE in adaptations and body["messages"][0]["role"] == "system":
        system, first, *rest = body["messages"]
        changed["messages"] = [{**first, "content": f"{system['content']}\n\n{first['content']}"}, *rest]
    for adaptation in adaptations:
        for name in _LEFT_OUT.get(adaptation, ()):
            changed.pop(name, None)
    return changed
