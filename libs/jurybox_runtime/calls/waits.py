"""How long a reply asks its caller to wait, in each of the places where providers say so."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_PART = re.compile(r"(\d{1,9}(?:\.\d{1,9})?)(ms|s|m|h)")
# Gemini sends no header, and rounds its field down. Its message, which comes first, is exact.
_IN_THE_BODY = re.compile(rf'(?:(?:retry|try again) in |"retryDelay": ?")((?:{_PART.pattern}){{1,3}})\b')


def retry_after(headers: Mapping[str, str], body: str) -> float | None:
    """In seconds, from the most exact source."""
    if (milliseconds := _amount(headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    text = headers.get("Retry-After", "")
    if (seconds := _amount(text)) is not None:
        return seconds
    try:
        return max(parsedate_to_datetime(text).timestamp() - time.time(), 0)
    except (ValueError, OverflowError):
        span = _IN_THE_BODY.search(body)
    return sum(float(count) * _SECONDS_IN[unit] for count, unit in _PART.findall(span[1])) if span else None


def _amount(text: str) -> float | None:
    try:
        amount = float(text)
    except ValueError:
        return None
    return max(amount, 0) if math.isfinite(amount) else None
