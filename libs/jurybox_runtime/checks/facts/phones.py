"""Phone numbers, known by their shape: an invented one is often in no numbering plan.

The key of a national number is its digits without the trunk prefix, the same as for a plain number.
"""

import re
from functools import lru_cache

import phonenumbers

from jurybox_runtime.checks.facts.conventions import Conventions
from jurybox_runtime.checks.facts.fact import Fact, Kind, piece

_GROUPS = re.compile(r"\d{1,15}+(?:(?:[-./ ]| ?\) ?-?| ?\((?=\d{1,5}\))| [-/] )\d{1,15}+(?!%|:\d)){0,7}")
_PREFIX = re.compile(r"(?:\(?(?<!\d)\+ ?\(?|\()\Z")
_NORTH_AMERICAN = re.compile(
    r"(?!\(?0)(?:(?:1[-. ]?)?(?:\(\d{3}\) ?|\d{3}[-. ])\d{3}|555)[-. ]\d{4}(?!\d|-\d)"
)
_VANITY = re.compile(r"(?:1-)?8(\d)\1-(?=[\dA-Z-]{0,8}[A-Z])(?:-?[\dA-Z]){7,10}\b")
# A phone number from an unknown country, or a few numbers: 6123 4567, 234-5678. Not thousands or years.
_DOUBTFUL = re.compile(
    r"(?!\d{1,3}(?: \d{3})+\Z|(?:.* )?(?:19|20)\d\d(?: |\Z))(?=.{9,15}\Z)\d{2,8}(?: \d{2,8})+|[2-9]\d\d-\d{4}"
)
_CUE = re.compile(
    r"(?:\btel\b|telef|phone|\bcall|\bdial|\bfax|hotline|whatsapp|\bruf|τηλ|καλέστε|\btél|тел|电话|致电|電話|هاتف)"
    r"[^\d.!?\n]{0,14}\.?:? ?\Z",
    re.IGNORECASE,
)
_NOT_A_PHONE = re.compile(
    r"""
      \d\d?\.\d\d[ ]?-[ ]?\d\d?\.\d\d             # opening hours
    | (?:19|20)\d\d[ ]?[-/][ ]?(?:19|20)\d\d      # a span of years
    | \d+\.\d+ | \+\d+\.\d{1,7}                   # decimals
    | \+?[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[ ]\d{3})*[ ]000)
    | [1-9]\d*0[ ]?-[ ]?[1-9]\d*00                # a round range
    """,
    re.VERBOSE,
)
_DECIMALS = re.compile(r"[.,]\d")
_FEWEST_DIGITS, _MOST_DIGITS = 7, 15


def phone_at(text: str, start: int, before: str, conventions: Conventions) -> Fact | None:
    """The phone number whose first digit is at `start`. `before` is the unread text just ahead of it."""
    if vanity := _VANITY.match(text, start):
        dialled = _digits(phonenumbers.convert_alpha_characters_in_number(vanity[0])).removeprefix("1")
        return _phone(vanity[0], start, None, dialled[:10])
    groups = _GROUPS.match(text, start)
    if not groups or len(groups[0]) < _FEWEST_DIGITS or (before[-1:].isascii() and before[-1:].isalpha()):
        return None
    if prefix := _PREFIX.search(before[-4:]):
        # A bracket belongs to the number only if it closes within it.
        start -= len(prefix[0] if ")" in groups[0][:6] else prefix[0].lstrip("("))
    if match := _NORTH_AMERICAN.match(text, start):
        return _phone(match[0], start, None, _digits(match[0])[-10:])
    written = text[start : groups.end()]
    if _NOT_A_PHONE.fullmatch(written) or (_DECIMALS.match(text, groups.end()) and written[0] not in "+0("):
        return None
    if reading := _read(written, conventions.region, is_cued=bool(_CUE.search(before))):
        return _phone(reading[0], start, *reading[1:])
    if not _DOUBTFUL.fullmatch(written):
        return None
    phone, pieces = _phone(written, start, None, _digits(written)), tuple(re.split("[ -]", written))
    return phone._replace(gives={*phone.gives, *map(piece, pieces)}, loosely=pieces)


def _phone(written: str, start: int, country: int | None, national: str) -> Fact:
    """Two numbers with country codes must agree on them. One without agrees with any."""
    # North America and others leave out the area code within the area.
    local = {f"international {national[-7:]}"} if len(national) == 10 else set()
    if country is None:
        return Fact(Kind.PHONE, written, start, {national, f"international {national}"}, {national, *local})
    full = f"+{country} {national}"
    unmarked = f"{country}{national}"
    gives = {full, f"international {national}", f"international {unmarked}", *local}
    return Fact(Kind.PHONE, written, start, {full, national, unmarked}, gives)


@lru_cache(maxsize=1024)
def _read(written: str, region: str | None, *, is_cued: bool) -> tuple[str, int | None, str] | None:
    """The phone number that these groups start with: its text, country code and national digits."""
    candidates = _beginnings(written)
    if not candidates:
        return None
    is_international = "+" in written[:2] or written.lstrip("(").startswith("00")
    has_trunk_prefix = written.lstrip("(").startswith("0")
    parsed = {each: _parsed(each, region, is_international) for each in candidates}
    valid = [each for each, number in parsed.items() if number and phonenumbers.is_valid_number(number)]
    chosen = (valid or candidates)[0]
    number = parsed[chosen]
    if is_international and number:
        return chosen, number.country_code, str(number.national_number)
    is_dialled_so = number is not None and bool(valid) and _is_written_in_full(chosen, number)
    if not (is_international or has_trunk_prefix or is_cued or is_dialled_so):
        return None
    return chosen, None, str(number.national_number) if number and valid else _digits(chosen).lstrip("0")


def _beginnings(written: str) -> list[str]:
    """Where the number may end, longest first, since another figure may follow it after a space."""
    # Short groups do not follow long ones: `030 1234567 24 hours a day`.
    written = re.sub(r"(?<=\d{5}) \(?\d\d?(?!\d).*|(?<=\d{5}) [-/] (?=\d{3}).*", "", written)
    ends = [len(written), *(gap.start() for gap in reversed(list(re.finditer(r"(?<=\d)(?: |/)", written))))]
    whole = (written[:end] for end in ends if written.count("(", 0, end) <= written.count(")", 0, end))
    return [each for each in whole if _FEWEST_DIGITS <= len(_digits(each).removeprefix("00")) <= _MOST_DIGITS]


def _parsed(written: str, region: str | None, is_international: bool) -> phonenumbers.PhoneNumber | None:
    digits = _digits(written)
    try:
        return phonenumbers.parse(f"+{digits.removeprefix('00')}" if is_international else digits, region)
    except phonenumbers.NumberParseException:
        return None


def _is_written_in_full(written: str, number: phonenumbers.PhoneNumber) -> bool:
    """Almost any digits are a valid German number, but not without the leading zero."""
    national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
    return _digits(national) == _digits(written)


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))
