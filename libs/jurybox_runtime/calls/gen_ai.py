"""A model call in the words of OpenTelemetry's conventions for generative AI."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from opentelemetry.util.types import AttributeValue

from jurybox_runtime.calls.completions import Completion, Message

# Collectors refuse a batch of spans above 4 MB, and a batch has up to 512.
SHOWN_CHARACTERS = 2000
_FINISH_REASONS = ("stop", "length", "content_filter", "tool_calls")


def chat_attributes(
    body: Mapping[str, Any], completions: Sequence[Completion], with_content: bool
) -> dict[str, AttributeValue]:
    """`completions` are the call's paid replies, in order."""
    last = completions[-1] if completions else None
    usages = [completion.usage for completion in completions if completion.usage]
    finish = last.finish_reason if last and last.finish_reason in _FINISH_REASONS else "other"
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",  # the protocol; server.address says who serves it
        "gen_ai.request.model": body["model"],
        "gen_ai.request.temperature": body.get("temperature"),
        "gen_ai.request.max_tokens": body.get("max_completion_tokens", body.get("max_tokens")),
    }
    if last:
        attributes |= {"gen_ai.response.model": last.served_model, "gen_ai.response.finish_reasons": [finish]}
    if usages:
        attributes["gen_ai.usage.input_tokens"] = sum(usage.input_tokens for usage in usages)
        attributes["gen_ai.usage.output_tokens"] = sum(usage.output_tokens for usage in usages)
    if with_content:
        attributes["gen_ai.input.messages"] = _messages(body["messages"])
    if with_content and last:
        reply = {"role": "assistant", "content": last.content or last.refusal}
        attributes["gen_ai.output.messages"] = _messages([reply], finish_reason=finish)
    return {name: value for name, value in attributes.items() if value not in (None, "")}


def _messages(messages: Sequence[Message], **more: str) -> str:
    room = SHOWN_CHARACTERS // len(messages)
    return json.dumps(
        [
            {"role": each["role"], "parts": [{"type": "text", "content": each["content"][:room]}], **more}
            for each in messages
        ],
        ensure_ascii=False,
    )
