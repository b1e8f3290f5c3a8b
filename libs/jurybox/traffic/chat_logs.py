"""One row of an OpenAI-style log: a list of messages, a request with its response, or half of a batch."""

from contextlib import suppress
from typing import Any

from jurybox.records.conversations import ASSISTANT, USER
from jurybox.records.json_text import decode
from jurybox.records.values import any_as_text
from jurybox.traffic.messages import SYSTEM, Exchange, first, listed
from jurybox.traffic.tally import Skip

_CONVERSATION_KEYS = ("conversation_id", "session_id", "thread_id", "conversation")
_KEYS = ("messages", "request", "response", "choices", "custom_id")


def is_half_of_a_batch(row: dict[str, Any]) -> bool:
    return (
        "custom_id" in row
        and ("body" in row) != ("response" in row)
        and not row.keys() & {"request", "messages"}
    )


def exchange_of(row: dict[str, Any], place: str) -> Exchange | Skip:
    request, reply = _within(row, "request"), _within(row, "response")
    sent, answer = _within(request, "body"), _within(reply, "body")
    if not row.keys() & _KEYS or (isinstance(row.get("input"), str) and isinstance(row.get("response"), str)):
        raise ValueError(
            "this is neither a chat log nor an OTLP trace. A row needs `messages`, `request` and "
            "`response`, or `resourceSpans`."
        )
    status = any_as_text(first(reply, "status_code", "status"))
    if any(each.get("error") for each in (row, reply, answer)) or status.startswith(("4", "5", "failed")):
        return Skip.FAILED
    created = any_as_text(first(answer, "created", "created_at"))
    start = int(created) * 10**9 if created.isdecimal() and len(created) <= 10 else 0
    exchange = Exchange(place, _conversation(row, sent), start, start)
    exchange.add(sent.get("instructions"), SYSTEM)
    if (messages := sent.get("messages")) is not None and not isinstance(messages, list):
        raise ValueError("`messages` must be a list of objects with 'role' and 'content'.")
    exchange.add(first(sent, "messages", "input"), "" if messages else USER)
    if (given := _answer(row, answer)) is not None:
        asked = exchange.turns[-1:] and (exchange.turns[-1].role == USER or exchange.turns[-1].unfinished)
        # Some logs append the answer to the messages as well.
        exchange.add(given if asked else None, ASSISTANT)
    return exchange


def _within(outer: dict[str, Any], key: str) -> dict[str, Any]:
    """The object under the key, which some logs keep as JSON text, or else the outer one."""
    inner = outer.get(key)
    if isinstance(inner, str):
        with suppress(ValueError):
            decoded = decode(inner)
            inner = decoded if isinstance(decoded, dict) and decoded.keys() & {*_KEYS, "error"} else inner
    return inner if isinstance(inner, dict) else outer


def _answer(row: dict[str, Any], answer: dict[str, Any]) -> Any:
    match listed(answer.get("choices")):
        case [{"message": message}, *_]:
            return message
    if answer is row:
        return first(row, "response", "output")
    return answer if "role" in answer else answer.get("output")


def _conversation(row: dict[str, Any], sent: dict[str, Any]) -> str:
    holders = (row, _within(row, "metadata"), sent, _within(sent, "metadata"))
    found = (first(holder, *_CONVERSATION_KEYS) for holder in holders)
    return next((str(each) for each in found if isinstance(each, str) and each), "")
