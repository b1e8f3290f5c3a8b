"""Figures as text. Rounding never turns "nearly" into "all" or "none", and an absent figure is never 0."""

from datetime import UTC, datetime
from functools import lru_cache

from babel import Locale
from babel.dates import format_timedelta
from google.protobuf.timestamp_pb2 import Timestamp

from jurybox.suite.settled import NO_LOCALE


def percent(share: float | None, digits: int = 0) -> str:
    """A share from 0 to 1, with a decimal where whole numbers would claim 0% or 100%."""
    if share is None:
        return "not measured"
    if share in (0, 1):
        return f"{share:.0%}"
    for places in (digits, 1):
        if 0 < round(share * 100, places) < 100:
            return f"{share:.{places}%}"
    return "<0.1%" if share < 0.5 else ">99.9%"


def score(value: float | None) -> str:
    """A measure of agreement, where only perfect agreement reads 1.00."""
    if value is None:
        return "not measured"
    if 0.99 < value < 1:
        return "0.99"
    return f"{value:z.2f}".replace("-", "−")


def duration(milliseconds: float) -> str:
    if milliseconds < 1:
        return "under 1 ms"
    if milliseconds < 999.5:
        return f"{milliseconds:.0f} ms"
    if milliseconds < 120_000:
        return f"{milliseconds / 1000:.1f} s"
    return f"{milliseconds / 60_000:,.0f} min"


def number(count: int) -> str:
    return f"{count:,}"


def moment(time: Timestamp) -> str:
    """In UTC, because a forwarded report is read in other time zones."""
    when = time.ToDatetime(UTC)
    return f"{when.day} {when:%B %Y, %H:%M} UTC"


def ago(time: Timestamp) -> str:
    since = datetime.now(UTC) - time.ToDatetime(UTC)
    return "just now" if since.total_seconds() < 60 else f"{format_timedelta(since, locale='en')} ago"


def day(time: Timestamp) -> str:
    when = time.ToDatetime(UTC)
    return f"{when.day} {when:%b}"


@lru_cache(maxsize=1024)
def locale_name(tag: str) -> str:
    """A BCP 47 tag with its language in English, as in "German (de-CH)"."""
    if tag in ("", NO_LOCALE):
        return "No locale stated"
    language = Locale("en").languages.get(tag.replace("_", "-").partition("-")[0].lower())
    return f"{language} ({tag})" if language else tag
