"""Reads what a Word paragraph inherits from its style."""

import re
from collections.abc import Iterable, Iterator

from lxml.etree import _Element as Element

from jurybox.knowledge.formats.word_package import attribute, child, number

# Built-in styles keep their English names in the file, whatever language Word shows.
_HEADING = re.compile(r"heading ?([1-9])")
_CONTENTS = re.compile(r"toc ?(?:[1-9]|heading)")
_BODY_LEVEL = 9
# Styles can be based on each other in a circle.
_LONGEST_INHERITANCE = 20


class Styles:
    def __init__(self, styles: Iterable[Element]) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles}

    def setting(self, paragraph: Element, *path: str) -> Element | None:
        """A property of the paragraph, or else of its nearest style that has it."""
        found = (child(owner, "pPr", *path) for owner in self._owners(paragraph))
        return next((setting for setting in found if setting is not None), None)

    def heading_level(self, paragraph: Element) -> int | None:
        name = self._name(paragraph)
        if name == "title":
            return 0
        if heading := _HEADING.fullmatch(name):
            return int(heading[1])
        level = number(self.setting(paragraph, "outlineLvl"), _BODY_LEVEL)
        return level + 1 if level < _BODY_LEVEL else None

    def is_in_table_of_contents(self, paragraph: Element) -> bool:
        return bool(_CONTENTS.fullmatch(self._name(paragraph)))

    def _name(self, paragraph: Element) -> str:
        identifier = attribute(child(paragraph, "pPr", "pStyle"))
        return (attribute(child(self._styles.get(identifier), "name")) or identifier).lower()

    def _owners(self, paragraph: Element) -> Iterator[Element]:
        yield paragraph
        reference = child(paragraph, "pPr", "pStyle")
        for _ in range(_LONGEST_INHERITANCE):
            if reference is None or (style := self._styles.get(attribute(reference))) is None:
                return
            yield style
            reference = child(style, "basedOn")
