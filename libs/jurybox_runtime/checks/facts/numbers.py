"""Amounts and times of day. The key of a number is its value in plain digits, such as `1500.5`."""

import re
from decimal import Decimal

from jurybox_runtime.checks.facts.conventions import Conventions, word_key
from jurybox_runtime.checks.facts.currencies import ends_with_currency
from jurybox_runtime.checks.facts.fact import Fact, Kind, piece
from jurybox_runtime.checks.text import UNSPACED, WORD_CHARACTER

_NUMBER = re.compile(r"[1-9]\d{0,2}(?:[ ']\d{3}(?!\d))++(?:[.,٫]\d++)?|\d++(?:[.,٫]\d++)*+")
# Thousands, or India's lakhs and crores, then any decimals after the other mark.
_GROUPED = re.compile(
    r"([1-9]\d{0,2}(?:([., '])\d{3})(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:(?!\2)[.,٫](\d+))?"
)
_UNGROUPED = re.compile(r"(\d+)(?:([.,٫])(\d+))?")
_SCALE = re.compile(rf"[ -]?([百千]?[万萬]|[千亿億만억]|[^\W\d_{UNSPACED}]{{1,20}}+)")
# These may as well be units: 5m is a sum or a distance.
_SCALE_LETTERS = {"k": 1_000, "m": 1_000_000, "b": 1_000_000_000}
_MYRIADS = re.compile(r"(\d{1,4})[万萬만](?:(\d{4})(?!\d)|(\d)[千천])")
_IN_A_NAME = re.compile(WORD_CHARACTER)
_HEXADECIMAL_TAIL = re.compile(r"[a-f]{1,8}\d[0-9a-f]{4,}+")
_DOTTED_PAIR = re.compile(r"(\d\d?)\.(\d\d?)")
_TIME = re.compile(
    r"""(?P<hour>[01]?\d|2[0-4])
        (?: (?:[:.](?P<minute>[0-5]\d)(?::00)?)? [ ]?(?P<half>[ap])(?:\.[ ]?m\.?|m\b)
          | [:h](?P<minute24>[0-5]\d)(?::00)?(?!\d|:\d) )""",
    re.VERBOSE | re.IGNORECASE,
)
_MOST_CHARACTERS = 40
_FEWEST_PHONE_DIGITS = 7


def number_at(text: str, start: int, before: str, conventions: Conventions) -> Fact:
    if myriads := _MYRIADS.match(text, start):  # 1万5000 and 1万5千 are 15,000.
        return _plain(Kind.NUMBER, myriads[0], start, {myriads[1] + (myriads[2] or f"{myriads[3]}000")})
    match = _NUMBER.match(text, start)
    assert match, "there is a digit at the start"
    written, end = match[0], match.end()
    in_name = _IN_A_NAME.match(before[-1:]) and not _is_prefix(before)
    kind = Kind.NAME if in_name or _HEXADECIMAL_TAIL.match(text[end : end + 16]) else Kind.NUMBER
    if before.endswith((" .", "$.")):
        return _plain(kind, f".{written}", start - 1, _values(f"0.{written}", None) or {written})
    values = _values(written, conventions.decimal_mark, is_percentage=text.startswith(("%", " %"), end))
    if not values:
        # A version or an address is compared as written, and a list such as 1,2,3 one by one.
        pieces = () if "." in written else tuple(written.split(","))
        return Fact(kind, written, start, {written}, {written, *pieces}, pieces)
    if (word := _SCALE.match(text, end)) and (scaled := _scaled(kind, start, values, word, conventions)):
        return scaled
    if " " in written and not conventions.groups_with_spaces and " 0" not in written:
        pieces = tuple(written.split())
        return Fact(kind, written, start, values, values | {piece(each) for each in pieces}, pieces)
    return _plain(kind, written, start, values | _other_readings(written, text[end : end + 1]))


def time_at(text: str, start: int) -> Fact | None:
    if not (match := _TIME.match(text, start)):
        return None
    hour, minute = int(match["hour"]), match["minute"] or match["minute24"] or "00"
    if match["half"] and hour <= 12:
        hours = {hour % 12 + (12 if match["half"] in "pP" else 0)}
    else:
        hours = {hour, hour + 12} if 0 < hour < 12 and match["hour"][0] != "0" else {hour}
    keys = {f"{each}:{minute}" for each in hours}
    if minute != "00":
        return Fact(Kind.TIME, match[0], start, keys, keys)
    # A full hour is often a bare number: "from 9 to 5", "17 Uhr".
    bare = {str(each) for each in (hour, *hours)}
    needs = keys | {f"bare {each}" for each in bare}
    return Fact(Kind.TIME, match[0], start, needs, keys | {piece(each) for each in bare})


def _plain(kind: Kind, written: str, start: int, values: set[str]) -> Fact:
    needs, gives = set(values), set(values)
    if len(written) <= 2:
        gives |= {f"bare {value}" for value in values}
    elif len(written) >= _FEWEST_PHONE_DIGITS:
        needs |= {f"international {value}" for value in values}
    return Fact(kind, written, start, needs, gives, (piece(min(values)),))


def _scaled(
    kind: Kind, start: int, values: set[str], word: re.Match[str], conventions: Conventions
) -> Fact | None:
    """A number with a word such as `million` after it."""
    key = word_key(word[1])
    is_letter = key in _SCALE_LETTERS and word[0] == word[1]
    if not (scales := {_SCALE_LETTERS[key]} if is_letter else conventions.scales.get(key)):
        return None
    keys = {f"{(Decimal(value) * scale).normalize():f}" for value in values for scale in scales}
    if is_letter:
        return Fact(kind, word.string[start : word.end()], start, keys | values, keys | values)
    # In "5 to 10 million" and in tables, the figure stands without its scale.
    pieces = {piece(value) for value in values}
    return Fact(kind, word.string[start : word.end()], start, keys, keys | pieces, (min(values),))


def _values(written: str, decimal_mark: str | None, *, is_percentage: bool = False) -> set[str]:
    """What the number may be worth. Only the likes of `1.500` can be worth two things."""
    if len(written) > _MOST_CHARACTERS:
        return set()
    grouped, ungrouped = _GROUPED.fullmatch(written), _UNGROUPED.fullmatch(written)
    if grouped and ungrouped and ungrouped[2] != "٫" and not is_percentage:
        whole, mark, decimals = ungrouped.groups()
        if decimal_mark is None:
            # The zeros stay, or a context's 25,000 would back a response's 25.
            return {whole + decimals, f"{whole}.{decimals}"}
        return {_key(whole, decimals), f"{whole}.{decimals}"} if mark == decimal_mark else {whole + decimals}
    if ungrouped:
        return {_key(ungrouped[1], ungrouped[3])}
    return {_key(re.sub(r"\D", "", grouped[1]), grouped[3])} if grouped else set()


def _key(whole: str, decimals: str | None) -> str:
    return f"{whole.lstrip('0') or '0'}.{(decimals or '').rstrip('0')}".rstrip(".")


def _other_readings(written: str, after: str) -> set[str]:
    """`9.30` may be a time, and `24.12.` a day of the year."""
    if not (pair := _DOTTED_PAIR.fullmatch(written)):
        return set()
    first, second = int(pair[1]), int(pair[2])
    times = {f"{first}:{pair[2]}"} if len(pair[2]) == 2 and second % 5 == 0 else set()
    return times | ({f"day {second}-{first}"} if after == "." else set())


def _is_prefix(before: str) -> bool:
    """Whether the letters before a number are a currency, or a Hebrew or Arabic preposition."""
    return "\u0590" <= before[-1] <= "\u06ff" or ends_with_currency(before)
