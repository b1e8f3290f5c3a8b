"""Counts Word's automatic numbers. They are not in the text, yet people cite clauses by them."""

import re

from lxml.etree import _Element as Element

from jurybox.knowledge.formats.word_package import attribute, child, number

_PLACEHOLDER = re.compile(r"%([1-9])")
_ROMAN_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]


class Numbering:
    def __init__(self, definitions: list[Element]) -> None:
        self._lists = {attribute(entry, "numId"): entry for entry in definitions}
        self._levels = {
            (attribute(entry, "abstractNumId"), attribute(level, "ilvl")): level
            for entry in definitions
            for level in entry.iterchildren("{*}lvl")
        }
        # Lists of one kind count on from each other, unless a list says where it starts.
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[str] = set()

    def next_marker(self, list_id: str, depth: int) -> str:
        """What stands before the list's next paragraph, such as "4.2 " or "- "."""
        if list_id in ("", "0"):
            return ""
        kind = attribute(child(self._lists.get(list_id), "abstractNumId"))
        level = self._levels.get((kind, str(depth)))
        if level is None or attribute(child(level, "numFmt")) == "bullet":
            return "- "
        counts = {above: count for above, count in self._counts.get(kind, {}).items() if above <= depth}
        if list_id not in self._begun:
            self._begun.add(list_id)
            for override in self._lists[list_id].iterchildren("{*}lvlOverride"):
                start = child(override, "startOverride")
                if start is not None and attribute(override, "ilvl") == str(depth):
                    counts[depth] = number(start, 1) - 1
        counts[depth] = counts[depth] + 1 if depth in counts else number(child(level, "start"), 1)
        self._counts[kind] = counts
        pattern = attribute(child(level, "lvlText"))[:100]
        marker = _PLACEHOLDER.sub(lambda place: self._shown(kind, int(place[1]) - 1), pattern)
        return f"{marker} " if marker else ""

    def _shown(self, kind: str, depth: int) -> str:
        level = self._levels.get((kind, str(depth)))
        count = self._counts[kind].get(depth, number(child(level, "start"), 1))
        form = attribute(child(level, "numFmt"))
        if form.endswith("Letter") and 0 < count <= 26:
            text = chr(ord("a") + count - 1)
        elif form.endswith("Roman") and 0 < count < 40:
            text = "x" * (count // 10) + _ROMAN_UNITS[count % 10]
        else:
            text = str(count)
        return text.upper() if form.startswith("upper") else text
