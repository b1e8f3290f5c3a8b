"""Counts, amounts, excerpts and the API's enum values, as reports, files and the terminal spell them."""

import math
from functools import cache
from typing import Any


@cache
def word_for(enum: Any, value: int) -> str:
    """RUN_STATE_WAITING_FOR_LABELS is "waiting_for_labels". Each enum's zero value gives its prefix."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return str(enum.Name(value).removeprefix(prefix).lower())


def counted(count: int, one: str, many: str = "") -> str:
    """A count with the words that agree with it: "1 case", "1,200 cases"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def shortened(text: str, most: int) -> str:
    """At most so many characters, the last of which says that some are missing."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def dollars(usd: float | None) -> str:
    """An amount with at least two significant digits, since a case often costs less than a cent."""
    if usd is None:
        return "unknown"
    if usd <= 0:
        return "$0"
    return f"${usd:,.{max(2, 1 - math.floor(math.log10(usd)))}f}"
