"""What a call's failure means, and what to do about it."""

import json
import math
import re
import time
from collections.abc import Iterable, Mapping
from email.utils import parsedate_to_datetime
from urllib.parse import quote

from jurybox.phrases import word_for
from jurybox_proto import item_pb2
from jurybox_proto.item_pb2 import Failure, FailureCause

RAW_REPLY_CHARACTERS = 4000
# Anything shorter is a stand-in such as "none", and removing it would change ordinary words.
SHORTEST_SECRET = 8
_OUT_OF_CREDIT = re.compile(r"insufficient_quota|billing_hard_limit|credit balance is too low", re.IGNORECASE)
_FILTERED = re.compile(r"content_filter|content_policy|content management policy|moderation", re.IGNORECASE)


class CallError(Exception):
    def __init__(self, cause: FailureCause.ValueType, message: str, raw_reply: str = "") -> None:
        super().__init__(message)
        self.failure = Failure(cause=cause, message=message, raw_reply=raw_reply[:RAW_REPLY_CHARACTERS])


class StatusError(CallError):
    """The endpoint answered with something other than success."""

    def __init__(self, status: int, headers: Mapping[str, str], body: str) -> None:
        self.status = status
        self.out_of_credit = status == 402 or (status < 500 and bool(_OUT_OF_CREDIT.search(body)))
        self.retry_after = retry_after(headers)
        self.detail, self.parameter = _explanation(body)
        cause = item_pb2.FAILURE_CAUSE_REJECTED
        if status >= 500 or status in (408, 409, 425, 429):
            cause = item_pb2.FAILURE_CAUSE_UNAVAILABLE
        elif _FILTERED.search(body):
            cause = item_pb2.FAILURE_CAUSE_FILTERED
        elif 300 <= status < 400:
            self.detail = "a redirect, which is never followed. Use the address that it points to."
        super().__init__(cause, f"HTTP {status}: {self.detail}".removesuffix(": "), body)


def failure_word(error: CallError) -> str:
    """How a request ended, for traces and metrics."""
    limited = isinstance(error, StatusError) and error.status == 429 and not error.out_of_credit
    return "rate_limited" if limited else word_for(FailureCause, error.failure.cause)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that Retry-After asks for, whether it gives them or a date."""
    text = headers.get("Retry-After", "")
    try:
        seconds = float(text)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(text).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    """Endpoints echo keys in errors and debug output, and what they send is stored."""
    for secret in secrets:
        if len(secret) >= SHORTEST_SECRET:
            escaped = json.dumps(secret)[1:-1]
            for spelling in (secret, quote(secret, safe=""), escaped, escaped.replace("/", "\\/")):
                text = text.replace(spelling, "[secret]")
    return text


def _explanation(body: str) -> tuple[str, str]:
    """The message of an error in OpenAI's shape, and the parameter that it blames."""
    try:
        reply = json.loads(body)
        reply = reply[0] if isinstance(reply, list) else reply
        error = reply.get("error", reply)
        message, parameter = (error, "") if isinstance(error, str) else (error["message"], error.get("param"))
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        message, parameter = body, ""
    words = " ".join(str(message)[:2000].split())
    return "".join(filter(str.isprintable, words))[:300], str(parameter or "")
