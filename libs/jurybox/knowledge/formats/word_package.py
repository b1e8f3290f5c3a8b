"""Opens the archive of XML parts that a Word file is."""

import posixpath
import zipfile
from io import BytesIO

from lxml import etree
from lxml.etree import _Element as Element

from jurybox import archives
from jurybox.knowledge.limits import MAX_PART_BYTES, MAX_TAGS, TOO_DEEP, UnreadableError, refuse_above

DAMAGED = "it is damaged, or is not a Word file. Open it in Word and save it again as .docx."
_ARCHIVE_ERRORS = (KeyError, *archives.DAMAGE)


class Package:
    def __init__(self, content: bytes) -> None:
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise UnreadableError(
                "it has a password, or is in the old .doc format. Save it again as .docx with no password."
            )
        try:
            self._archive = zipfile.ZipFile(BytesIO(content))
        except _ARCHIVE_ERRORS:
            raise UnreadableError(DAMAGED) from None

    def part(self, name: str) -> Element:
        try:
            refuse_above(MAX_PART_BYTES, self._archive.getinfo(name).file_size, "bytes of unpacked text")
            with self._archive.open(name) as file:
                # The size that an archive states may be false.
                xml = file.read(MAX_PART_BYTES)
            refuse_above(MAX_TAGS, xml.count(b"<"), "tags")
            return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise UnreadableError(TOO_DEEP if "depth" in str(error) else DAMAGED) from None
        except _ARCHIVE_ERRORS:
            raise UnreadableError(DAMAGED) from None

    def related(self, name: str, kind: str) -> str | None:
        """The name of the part of this kind, such as "styles", that belongs to the named one."""
        for relation in self._relations(name):
            if relation.get("Type", "").endswith(f"/{kind}"):
                target = posixpath.join(posixpath.dirname(name), relation.get("Target", ""))
                return posixpath.normpath(target).lstrip("/")
        return None

    def links(self, name: str) -> dict[str, str]:
        return {relation.get("Id", ""): relation.get("Target", "") for relation in self._relations(name)}

    def _relations(self, name: str) -> list[Element]:
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        return list(self.part(listing)) if listing in self._archive.namelist() else []


# Names are matched without their namespace, since "strict" Word files use other namespaces.
def tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str = "val") -> str:
    pairs = [] if element is None else element.items()
    return next((value for key, value in pairs if key.endswith(f"}}{name}")), "")


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def number(element: Element | None, default: int) -> int:
    value = attribute(element)
    return int(value[:6]) if value.isdecimal() else default


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")
