"""What a call's failure means, and what to do about it."""

import json
import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from jurybox.phrases import word_for
from jurybox_proto import item_pb2
from jurybox_proto.item_pb2 import Failure, FailureCause
from jurybox_runtime.calls.waits import retry_after

RAW_REPLY_CHARACTERS = 4000
# An error is searched for several phrases, which would take seconds in the largest reply.
EXPLAINING_CHARACTERS = 200_000
# Anything shorter is a stand-in such as "none", and removing it would change ordinary words.
SHORTEST_SECRET = 8
# Providers' own phrases. Looser ones would match the user's text, which an error may quote.
_ACCOUNT_FAULT = re.compile(
    r"insufficient_quota|billing_(hard_limit|not_active)|credit_balance_exhausted"  # OpenAI
    r"|(organization|project|api_key)_(spend|usage)_limit_exceeded"
    r"|credit balance is too low|API usage limits|enforced_spend_limit|account's monthly spend"  # Anthropic
    r"|credits are depleted|exceeded its monthly spending cap|location is not supported for the API"  # Gemini
    r"|API_KEY_INVALID|pass a valid API key|(Missing|Invalid) Authorization header",
    re.IGNORECASE,
)
# Gemini asks for a wait of seconds even when the quota is a day's.
_DAILY_QUOTA = re.compile(r'"quotaId": ?"\w{0,99}PerDay')
# OpenAI uses the same words for a request that would fit a moment later.
_OVER_THE_WHOLE_LIMIT = re.compile(r"Request too large.*Limit (\d{1,15}), Requested (\d{1,15})")
_OUT_OF_ROOM = "max_tokens or model output limit was reached"
_FILTERED = re.compile(
    r"content_filter|content_policy|content (management|filtering) policy|violating our usage policy"
    r"|moderation",
    re.IGNORECASE,
)


class CallError(Exception):
    def __init__(self, cause: FailureCause.ValueType, message: str, raw_reply: str = "") -> None:
        super().__init__(message)
        self.failure = Failure(cause=cause, message=message, raw_reply=raw_reply[:RAW_REPLY_CHARACTERS])


class NoConnectionError(CallError):
    """The endpoint is down, or its address is wrong."""


class StatusError(CallError):
    """The endpoint answered with something other than success."""

    def __init__(self, status: int, headers: Mapping[str, str], body: str) -> None:
        body = body[:EXPLAINING_CHARACTERS]
        self.status = status
        # The endpoint as a whole is down, whatever the request.
        self.is_outage = status in (502, 503, 529)
        self.retry_after = retry_after(headers, body if status == 429 else "")
        self.detail, self.parameter = _explanation(body)
        spent_for_today = status == 429 and bool(_DAILY_QUOTA.search(body))
        # The key, the credit or the quota is at fault, so every other call would fail too.
        self.must_pause = (
            status == 402 or spent_for_today or (status < 500 and bool(_ACCOUNT_FAULT.search(body)))
        )
        cause = _cause(status, self.detail, body)
        # The same request can succeed after a wait.
        self.rate_limited = (
            status == 429 and cause == item_pb2.FAILURE_CAUSE_UNAVAILABLE and not self.must_pause
        )
        if spent_for_today:
            self.detail = f"The day's quota is used up. {self.detail}"
        elif 300 <= status < 400:
            self.detail = "a redirect, which is never followed. Use the address that it points to."
        super().__init__(cause, f"HTTP {status}: {self.detail}".removesuffix(": "), body)


def failure_word(error: CallError) -> str:
    """How a request ended, for traces and metrics."""
    limited = isinstance(error, StatusError) and error.rate_limited
    return "rate_limited" if limited else word_for(FailureCause, error.failure.cause)


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    """Endpoints echo keys in errors and debug output, and what they send is stored."""
    for secret in secrets:
        if len(secret) >= SHORTEST_SECRET:
            escaped = json.dumps(secret)[1:-1]
            for spelling in (secret, quote(secret, safe=""), escaped, escaped.replace("/", "\\/")):
                text = text.replace(spelling, "[secret]")
    return text


def _cause(status: int, detail: str, body: str) -> FailureCause.ValueType:
    if (sizes := _OVER_THE_WHOLE_LIMIT.match(detail)) and int(sizes[2]) > int(sizes[1]):
        return item_pb2.FAILURE_CAUSE_REJECTED
    if status >= 500 or status in (408, 409, 425, 429):
        return item_pb2.FAILURE_CAUSE_UNAVAILABLE
    if _OUT_OF_ROOM in detail:
        return item_pb2.FAILURE_CAUSE_TRUNCATED
    return item_pb2.FAILURE_CAUSE_FILTERED if _FILTERED.search(body) else item_pb2.FAILURE_CAUSE_REJECTED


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
