"""The chat completions protocol: how to send a key, and what a reply says."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import orjson
from yarl import URL

from jurybox_proto import item_pb2
from jurybox_runtime.calls.cut_prompts import was_cut
from jurybox_runtime.calls.failures import CallError
from jurybox_runtime.calls.prices import Usage

Message = Mapping[str, str]


_BROKEN_OFF = ("error", "abort")
# Anthropic's own names for two of the protocol's finish reasons.
_FINISH_REASONS = {"refusal": "content_filter", "model_context_window_exceeded": "length"}


def key_header(url: URL, key: str) -> dict[str, str]:
    """Azure's dated API takes a key in a header of its own. A bearer there is an Entra token, a JWT."""
    dated_azure = "api-version" in url.query and "deployments" in url.parts
    return (
        {"api-key": key} if dated_azure and not key.startswith("eyJ") else {"Authorization": f"Bearer {key}"}
    )


@dataclass(frozen=True, slots=True)
class Completion:
    raw: str
    content: str
    refusal: str
    tool_calls: Any
    finish_reason: str
    served_model: str
    usage: Usage | None
    fingerprint: str = ""

    def check(self, messages: Sequence[Message]) -> None:
        """Raise if the reply does not answer the whole prompt in full."""
        if self.finish_reason == "content_filter":
            raise self.error(
                item_pb2.FAILURE_CAUSE_FILTERED, "The provider's content filter blocked the reply."
            )
        texts = [message["content"] for message in messages]
        if self.usage and was_cut(texts, self.usage.input_tokens, self.fingerprint):
            raise self.error(
                item_pb2.FAILURE_CAUSE_PROMPT_CUT,
                f"The server cut the prompt: it read {self.usage.input_tokens:,} tokens of "
                f"{sum(map(len, texts)):,} characters. Raise its context size.",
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
        # Gemini adds its own reason after a colon.
        finish = str(choice.get("finish_reason")).partition(":")[0]
        finish = _FINISH_REASONS.get(finish, finish)
        if finish in _BROKEN_OFF:
            raise CallError(item_pb2.FAILURE_CAUSE_UNAVAILABLE, "The provider broke off its reply.", text)
        # Gemini sends no message when a filter or its thinking left none.
        message = (
            (choice.get("message") or {}) if finish in ("content_filter", "length") else choice["message"]
        )
        content = message.get("content") or ""
        if not isinstance(content, str):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        return Completion(
            raw=text,
            content=content,
            refusal=str(message.get("refusal") or ""),
            tool_calls=message.get("tool_calls"),
            finish_reason=finish,
            served_model=str(reply.get("model") or "").replace("\0", "")[:200],
            usage=_usage(reply.get("usage")),
            fingerprint=str(reply.get("system_fingerprint") or ""),
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        # Gateways report an upstream outage this way, with status 200.
        problem = "The reply is not a chat completion. Check base_url."
        raise CallError(item_pb2.FAILURE_CAUSE_UNAVAILABLE, problem, text) from None


def _usage(usage: Any) -> Usage | None:
    try:
        prompt, details = int(usage["prompt_tokens"]), usage.get("prompt_tokens_details") or {}
        cached, written = int(details.get("cached_tokens") or 0), int(details.get("cache_write_tokens") or 0)
        # Gemini counts thinking, which it bills, only in the total, and may then give nothing else.
        total = int(usage.get("total_tokens") or 0)
        output = max(int(usage.get("completion_tokens", total - prompt)), total - prompt)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        return None
    plausible = prompt > 0 and min(output, cached, written) >= 0 and max(prompt, output) < 2**31
    cached = min(cached, prompt)
    return Usage(prompt, cached, output, min(written, prompt - cached)) if plausible else None
