"""Tells citations from the other things that people put in brackets."""

import re
from collections.abc import Iterable

from jurybox_proto.record_pb2 import Passage
from jurybox_runtime.checks.text import folded

# Not an array in JSON, a Markdown link or a link's definition.
_BRACKETS = re.compile(
    r'\[(?<!":\[)(?<!": \[)\^?([^\[\]\n]{1,300}+)\](?!\(|: ?https?:)|【([^【】\n]{1,300}+)】'
)
_REFERENCE_DEFINITION = re.compile(r"^\[([^\[\]\n^]{1,300}+)\]: *+<?(?:https?:|/)", re.MULTILINE)
_LABEL = re.compile(r"(?:sources?|doc|document|ref|quelle|πηγή|来源)(?:[:：] ?| (?=\d))", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;，、]")
_LOCATOR = re.compile(r"(?:pp?\.|page|s\.|§) ?\d[\d.-]*", re.IGNORECASE)
_RANGE = re.compile(r"(\d{1,2})[-–](\d{1,2})")
_ID_LIKE = re.compile(r"[1-9]\d{0,2}|(?=\D*+\d|.*\w[_./#]\w\w)[^\W\d][\w./#:-]*\w")
_EDITORIAL = frozenset({"sic", "x", "ok", "edit", "edited", "redacted", "note", "optional", "todo", "tbd"})


class CitationForm:
    """`form` is text with {id} in it. The default, square brackets, counts only what looks like an id."""

    def __init__(self, form: str = "") -> None:
        self._is_default = form in ("", "[{id}]")
        self._pattern = _BRACKETS if self._is_default else _pattern_of(form)

    def cited(self, text: str, context: Iterable[Passage]) -> list[str]:
        """The distinct ids that the text cites."""
        markers = dict.fromkeys(match[match.lastindex or 0] for match in self._pattern.finditer(text))
        if not markers:
            return []
        known = _KnownIds(context)
        link_names = set(_REFERENCE_DEFINITION.findall(text))
        ids = (each for marker in markers if marker not in link_names for each in self._ids(marker, known))
        return list(dict.fromkeys(ids))

    def removed_from(self, text: str, context: Iterable[Passage]) -> str:
        if not self._pattern.search(text):
            return text
        known = _KnownIds(context)
        return self._pattern.sub(lambda m: " " if self._ids(m[m.lastindex or 0], known) else m[0], text)

    def _ids(self, marker: str, known: "_KnownIds") -> list[str]:
        if marker in known:
            return [marker]
        parts = [part.strip() for part in _SEPARATOR.split(marker)]
        ids = [
            each
            for part in parts
            if part and not _LOCATOR.fullmatch(part)
            for each in _spelt_out(part, known)
        ]
        if not self._is_default or any(each in known for each in ids if not each.isdigit()):
            return ids
        return ids if all(map(known.resemble, ids)) else []


class _KnownIds:
    def __init__(self, context: Iterable[Passage]) -> None:
        self._ids = {folded(passage.id) for passage in context if passage.id}
        self._shapes = set(map(_shape, self._ids))

    def __contains__(self, text: str) -> bool:
        return folded(text) in self._ids

    def resemble(self, text: str) -> bool:
        """Whether the text is written like ids in general, or like these."""
        text = folded(text)
        return bool(_ID_LIKE.fullmatch(text)) or (text not in _EDITORIAL and _shape(text) in self._shapes)


def _shape(text: str) -> str:
    """`leave-policy` and `pay` have one shape, and `HR 12` and `IT 7` another."""
    text = re.sub(r"[^\W\d_]+(?:[-_][^\W\d_]+)*", "a", text)
    # A year is not like the ids 1, 2 and 3.
    return re.sub(r"\d+", lambda digits: "0" if len(digits[0]) < 4 else "0000", text)


def _spelt_out(part: str, known: _KnownIds) -> list[str]:
    """The ids that one entry stands for: `Source: 4` is 4, and `1-3` is 1, 2 and 3."""
    if part not in known and (label := _LABEL.match(part)):
        part = part[label.end() :]
    if part not in known and (ends := _RANGE.fullmatch(part)) and int(ends[1]) < int(ends[2]):
        return [str(number) for number in range(int(ends[1]), int(ends[2]) + 1)]
    return [part]


def _pattern_of(form: str) -> re.Pattern[str]:
    opening, _, closing = form.strip().partition("{id}")
    start, end = (r"\s{0,3}".join(map(re.escape, side.split(" "))) for side in (opening, closing))
    # Stopping at the next opening keeps the search linear.
    inside = rf"(?:(?!{start})[^\n]){{1,300}}?" if closing else r"[\w./#:-]{0,300}\w"
    return re.compile(f"{start}({inside}){end}", re.IGNORECASE)
