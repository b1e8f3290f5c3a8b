"""Dates, in figures or with a month's name, with or without the day or the year."""

import re
from collections.abc import Iterable, Set

from jurybox_runtime.checks.facts.conventions import Conventions, word_key
from jurybox_runtime.checks.facts.fact import Fact, Kind

_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?!\d)"
_MONTH = r"(?:1[0-2]|0?[1-9])(?!\d)"
_YEAR = r"(?P<year>(?:1\d|2[01])\d\d)(?!\d|[.,]\d{3})"
_ORDINAL = r"(?:st|nd|rd|th|er|ης|η|ος|o|º|\.)?"
_UNTIL = r"(?: ?[-&/] ?| (?:to|and|or|through|until|bis|und|έως|και|au|et|al|y) )"
_DAYS = rf"(?P<day>{_DAY})(?:{_ORDINAL}{_UNTIL}(?P<last_day>{_DAY}))?"
# Indian scripts write vowels as marks, which are not \w.
_NAME = r"(?P<name>(?:[^\W\d_]|[\u0900-\u0dff]){3,20}+)"
_OF = r"(?:of |de |del |του )?"
_ENDS = r"(?!\d|[./-]\d(?!\d?[./-]\d\d?[./-]\d))"

_YEAR_FIRST = re.compile(rf"{_YEAR}(?P<mark>[-/.]) ?(?P<month>{_MONTH})(?P=mark) ?(?P<day>{_DAY})")
_YEAR_LAST = re.compile(rf"({_DAY})([-/.]) ?({_DAY})\2(?: ?((?:1\d|2[01])\d\d)|(\d\d)){_ENDS}")
_EAST_ASIAN = re.compile(
    rf"(?:{_YEAR} ?[年년] ?)?(?P<month>{_MONTH}) ?[月월](?: ?(?P<day>{_DAY})(?: ?[日号號일])?)?"
)
_DAY_FIRST = re.compile(rf"{_DAYS}{_ORDINAL}[ -]?{_OF}{_NAME}(?:\.?(?: ?,)?[ -]{_OF}{_YEAR})?", re.IGNORECASE)
_HUNGARIAN = re.compile(rf"{_YEAR}\. {_NAME}\.? (?P<day>{_DAY})")
_NAME_BEFORE = re.compile(rf"{_NAME}(?:\.?,? (?:the |{_OF})|-)\Z", re.IGNORECASE)
_AFTER_NAME = re.compile(rf"{_DAYS}(?![.,:]\d(?!\d{{3}})| ?%)(?:st|nd|rd|th)?(?:(?: ?, ?| ){_OF}{_YEAR})?")
_MONTH_AND_YEAR = re.compile(rf"(?P<month>0[1-9]|1[0-2])[./]{_YEAR}(?<=(?:19|20)\d\d)")
_YEAR_ALONE = re.compile(_YEAR)


def date_at(text: str, start: int, before: str, conventions: Conventions) -> Fact | None:
    """The date whose first digit is at `start`. `before` is the unread text just ahead of it."""
    if match := _YEAR_FIRST.match(text, start) or _EAST_ASIAN.match(text, start):
        days = [int(match["day"])] if match["day"] else []
        return _date(match[0], start, match["year"], {int(match["month"])}, days)
    if match := _YEAR_LAST.match(text, start):
        return _in_figures(match, conventions)
    if match := _MONTH_AND_YEAR.match(text, start):
        return _date(match[0], start, match["year"], {int(match["month"])}, [])
    for pattern in _DAY_FIRST, _HUNGARIAN:
        match = pattern.match(text, start)
        if match and (date := _named(match, match["name"], start, conventions)):
            return date
    return _after_name(text, start, before, conventions)


def _after_name(text: str, start: int, before: str, conventions: Conventions) -> Fact | None:
    name = _NAME_BEFORE.search(before)
    match = name and (_AFTER_NAME.match(text, start) or _YEAR_ALONE.match(text, start))
    return _named(match, name["name"], start - len(name[0]), conventions) if name and match else None


def _named(match: re.Match[str], name: str, start: int, conventions: Conventions) -> Fact | None:
    key = word_key(name)
    if key not in conventions.months:
        return None
    parts, written = match.groupdict(), match.string[start : match.end()]
    year, days = parts["year"], [int(day) for day in (parts.get("day"), parts.get("last_day")) if day]
    is_whole = bool(year and days)
    if is_whole or (key in conventions.own_months and name != "may"):
        return _date(written, start, year, conventions.own_months.get(key) or conventions.months[key], days)
    if key not in conventions.full_month_names or name == "may":
        return None
    # One language's month is another's word, as the Polish `marca` is a Spanish brand: it may be a number.
    date = _date(written, start, year, conventions.months[key], days)
    figures = (year,) if year else tuple(map(str, days))
    return date._replace(gives={*date.gives, *figures}, loosely=figures)


def _in_figures(match: re.Match[str], conventions: Conventions) -> Fact | None:
    first, mark, second, year, short_year = match.groups()
    if short_year and mark != "/" and len(first + second) < 4:
        return None  # 1.2.26 is a version.
    orders = [(int(second), int(first)), (int(first), int(second))]
    possible = [(month, day) for month, day in orders if month <= 12]
    month_first = False if mark == "." else conventions.month_first
    if len(possible) == 2 and month_first is not None:
        possible = [possible[month_first]]
    years = [year] if year else [f"19{short_year}", f"20{short_year}"]
    readings = [
        _date(match[0], match.start(), each, {month}, [day]) for each in years for month, day in possible
    ]
    if not readings:
        return None
    return readings[-1]._replace(
        needs=_union(date.needs for date in readings), gives=_union(date.gives for date in readings)
    )


def _date(written: str, start: int, year: str | None, months: Set[int], days: list[int]) -> Fact:
    """Two days are a range, such as 3-5 March, which takes both of its ends to back."""
    day_keys = [f"day {month}-{day}" for month in sorted(months) for day in days]
    month_keys = {f"month {month}" for month in months}
    if year and days:
        keys = [f"{year} {key}" for key in day_keys]
        gives = {*keys, *day_keys, *month_keys, *(f"{year} {key}" for key in month_keys), year}
        # A letter may give the day in one place and the year in another.
        loosely: tuple[str, ...] = (year, f"yearless {day_keys[0]}")
    elif year:
        keys = [f"{year} {key}" for key in month_keys]
        gives, loosely = {*keys, *month_keys, year}, ()
    else:
        keys = day_keys or list(month_keys)
        gives, loosely = {*keys, *month_keys, *(f"yearless {key}" for key in day_keys)}, ()
    if len(days) == 2:
        return Fact(
            Kind.DATE, written, start, {" to ".join(keys)}, {*gives, " to ".join(keys)}, tuple(keys[:2])
        )
    return Fact(Kind.DATE, written, start, set(keys), gives, loosely)


def _union(sets: Iterable[Set[str]]) -> set[str]:
    return {key for keys in sets for key in keys}
