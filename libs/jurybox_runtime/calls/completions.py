"""The chat completions protocol: what to send, how to adapt it, and what a reply says."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import orjson

from jurybox_proto import item_pb2
from jurybox_runtime.calls.failures import CallError, StatusError
from jurybox_runtime.calls.prices import Usage

Message = Mapping[str, str]

# No server's window is smaller, so a lower count is one that was not kept.
SMALLEST_WINDOW_TOKENS = 500
# No tokenizer packs more letters into a token over a whole text, or spans many words with one.
MOST_LETTERS_PER_TOKEN = 10
MOST_WORDS_PER_TOKEN = 1.4


class Adaptation(StrEnum):
    NO_TEMPERATURE = "temperature left out"
    MAX_COMPLETION_TOKENS = "max_completion_tokens sent for max_tokens"
    NO_RESPONSE_FORMAT = "response_format left out, and JSON asked for in the prompt"


_PARAMETERS = {
    Adaptation.NO_TEMPERATURE: ("temperature", re.compile(r"\btemperature\b")),
    Adaptation.MAX_COMPLETION_TOKENS: ("max_tokens", re.compile(r"\bmax_completion_tokens\b")),
    Adaptation.NO_RESPONSE_FORMAT: (
        "response_format",
        re.compile(r"response.format|json.schema|structured output"),
    ),
}
_BROKEN_OFF = ("error", "abort")
_TOO_LONG = re.compile(r"context (length|size|window)|too (large|long)")


def adaptation_for(error: StatusError, sent: Mapping[str, Any]) -> Adaptation | None:
    """The change that the error asks for. A deployment's name says nothing of what it accepts."""
    detail = error.detail.lower()
    if error.status not in (400, 422) or error.failure.cause != item_pb2.FAILURE_CAUSE_REJECTED:
        return None
    for adaptation, (parameter, mention) in _PARAMETERS.items():
        blamed = error.parameter.split(".")[0] == parameter if error.parameter else mention.search(detail)
        if blamed and parameter in sent and not _TOO_LONG.search(detail):
            return adaptation
    return None


def adapted(body: Mapping[str, Any], adaptations: Sequence[Adaptation]) -> Mapping[str, Any]:
    changed = dict(body)
    for adaptation in adaptations:
        value = changed.pop(_PARAMETERS[adaptation][0], None)
        if adaptation is Adaptation.MAX_COMPLETION_TOKENS and value:
            changed["max_completion_tokens"] = value
    return changed


@dataclass(frozen=True, slots=True)
class Completion:
    raw: str
    content: str
    refusal: str
    tool_calls: Any
    finish_reason: str
    served_model: str
    usage: Usage | None

    def check(self, messages: Sequence[Message]) -> None:
        """Raise if the reply does not answer the whole prompt in full."""
        if self.finish_reason == "content_filter":
            raise self.error(
                item_pb2.FAILURE_CAUSE_FILTERED, "The provider's content filter blocked the reply."
            )
        if self.usage and _was_cut(messages, self.usage.input_tokens):
            raise self.error(
                item_pb2.FAILURE_CAUSE_PROMPT_CUT,
                f"The server cut the prompt: it read {self.usage.input_tokens:,} tokens of "
                f"{sum(len(message['content']) for message in messages):,} characters. "
                "Raise its context size.",
            )
        if self.finish_reason == "length":
            raise self.error(item_pb2.FAILURE_CAUSE_TRUNCATED, "The reply was truncated. Raise max_tokens.")

    def error(self, cause: item_pb2.FailureCause.ValueType, message: str) -> CallError:
        return CallError(cause, message, self.content or self.refusal or self.raw)


def parse_json(text: str) -> Any:
    try:
        return orjson.loads(text)
    except ValueError:
        # orjson refuses NaN and half of an escaped emoji, and a model that is cut off writes the latter.
        try:
            return json.loads(json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace"))
        except RecursionError:
            raise ValueError("nested too deeply") from None


def read_completion(text: str) -> Completion:
    try:
        reply = parse_json(text)
        choice = reply["choices"][0]
        if choice.get("finish_reason") in _BROKEN_OFF:
            raise CallError(item_pb2.FAILURE_CAUSE_UNAVAILABLE, "The provider broke off its reply.", text)
        message = choice["message"]
        content = message.get("content") or ""
        if not isinstance(content, str):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        return Completion(
            raw=text,
            content=content,
            refusal=str(message.get("refusal") or ""),
            tool_calls=message.get("tool_calls"),
            finish_reason=str(choice.get("finish_reason")),
            served_model=str(reply.get("model") or "").replace("\0", "")[:200],
            usage=_usage(reply.get("usage")),
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        # Gateways report an upstream outage this way, with status 200.
        problem = "The reply is not a chat completion. Check base_url."
        raise CallError(item_pb2.FAILURE_CAUSE_UNAVAILABLE, problem, text) from None


def _usage(usage: Any) -> Usage | None:
    try:
        prompt, completion = int(usage["prompt_tokens"]), int(usage["completion_tokens"])
        cached = int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
        # Some providers count reasoning tokens, which they bill, only in the total.
        output = max(completion, int(usage.get("total_tokens") or 0) - prompt)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        return None
    plausible = prompt > 0 and min(output, cached) >= 0 and max(prompt, output) < 2**31
    return Usage(prompt, min(cached, prompt), output) if plausible else None


def _was_cut(messages: Sequence[Message], tokens: int) -> bool:
    if tokens < SMALLEST_WINDOW_TOKENS or sum(len(message["content"]) for message in messages) < 6 * tokens:
        return False
    words = re.findall(r"[^\W_]+", " ".join(message["content"] for message in messages))
    return (
        len(words) > MOST_WORDS_PER_TOKEN * tokens or sum(map(len, words)) > MOST_LETTERS_PER_TOKEN * tokens
    )
