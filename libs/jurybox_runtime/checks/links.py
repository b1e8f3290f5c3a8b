"""Finds the links in a response, and where a browser would take them."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from yarl import URL

from jurybox.suite.checks import AllowedHost
from jurybox_runtime.checks.text import UNSPACED, unescaped

_CHARACTER = r"""(?![,;|]https?://)[^\s<>"`()\[\]“”«»\u3001-\u303f（），；：！？]"""
# Brackets belong to a link only in pairs: /wiki/Python_(language), http://[::1]/.
_ADDRESS = rf"(?:{_CHARACTER}|\([^\s()\[\]]{{0,200}}+\)|\[[\w:.]{{0,50}}+\](?!\())++"
_LINK = re.compile(
    rf"""
      (?:\]\(\s{{0,20}}+|\]:[ ]{{0,20}}+(?=<?//))
      (?P<markdown><[^<>\n]++|(?:[^\s<>()]|\([^\s()]{{0,200}}+\))++)
    | (?:href|src)[ ]{{0,5}}=[ ]{{0,5}}(?P<html>"[^"]*+|'[^']*+|[^\s>]++)
    | (?P<bare>(?:(?:https?|ftps?|wss?)://|(?<![a-z0-9.@/-])www\.(?=\w)){_ADDRESS})
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HINTS = ("://", "](", "]:", "www.", "href", "src")
# Chinese prose may go on right after a host, with no space.
_HOST_BEFORE_PROSE = re.compile(rf"((?:\w+://)?[a-z0-9.:-]+\.[a-z0-9:]+)[{UNSPACED}][^.@]*+", re.IGNORECASE)
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*+):", re.IGNORECASE)
_CONTACT_SCHEMES = ("mailto:", "tel:", "sms:")
_MOST_CHARACTERS = 8000


class Link(NamedTuple):
    text: str
    url: URL | None  # None if it names no host that all programs would agree on.


def links_in(text: str) -> Iterator[Link]:
    """Each distinct link that leaves the page's own site."""
    text = unescaped(text)
    targets = (_target(match) for match in _LINK.finditer(text)) if _may_hold_links(text) else ()
    for target in dict.fromkeys(targets):
        # Browsers drop tabs and line breaks, and read backslashes here as slashes.
        address = re.sub(r"[\t\r\n]", "", target)
        if address[:4].lower() == "www.":
            yield Link(target, web_url(f"https://{address}"))
        elif address[:2].replace("\\", "/") == "//":
            yield Link(target, web_url(f"https:{address}"))
        elif _SCHEME.match(address) and not address.lower().startswith(_CONTACT_SCHEMES):
            yield Link(target, web_url(address))


def without_links(text: str) -> str:
    """The text without link targets. Those of mailto: and tel: links stay, being facts themselves."""

    def remainder(match: re.Match[str]) -> str:
        target = _target(match)
        if target.lower().startswith(_CONTACT_SCHEMES):
            return f"]( {target.partition('?')[0]}"
        return f" {match[0][len(target) :]}" if match["bare"] else "]( "

    return _LINK.sub(remainder, text) if _may_hold_links(text) else text


def web_url(address: str) -> URL | None:
    """The URL without its user and fragment, or None if its host is missing or in doubt."""
    # A browser ends the host at a backslash, and a Markdown renderer escapes it so that it does not.
    if len(address) > _MOST_CHARACTERS or "\\" in address.partition("//")[2].partition("/")[0]:
        return None
    try:
        url = URL(address)
        return url.with_user(None).with_fragment(None) if url.raw_host else None
    except ValueError:
        return None


class AllowedHosts:
    def __init__(self, entries: Iterable[str]) -> None:
        self._hosts = [host for host in map(AllowedHost.parse, entries) if host]

    def admit(self, url: URL) -> bool:
        return any(host.admits(url.raw_host or "", url.port) for host in self._hosts)


def _may_hold_links(text: str) -> bool:
    lowered = text.lower()
    return any(hint in lowered for hint in _HINTS)


def _target(match: re.Match[str]) -> str:
    if bare := match["bare"]:
        cut = _HOST_BEFORE_PROSE.fullmatch(bare[:300])
        return cut[1] if cut and len(bare) <= 300 else bare.rstrip(".,;:!?*_~'’|\\…·؟،")
    target = (match["markdown"] or match["html"]).strip("<\"'\\ ")
    # Only entities that end in a semicolon: `&copy=1` in a query is not a copyright sign.
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), target)
