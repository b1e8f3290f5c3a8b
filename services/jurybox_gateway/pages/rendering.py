"""The Jinja environment that all pages share, and their style sheets and scripts."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from google.protobuf.message import Message
from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined, __version__
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from jurybox.phrases import counted, dollars
from jurybox_core.digest import digest
from jurybox_gateway.pages import (
    case_view,
    claim_view,
    clipping,
    formats,
    results,
    rewording,
    stages,
    step_view,
)

_PACKAGE = "jurybox_gateway.pages"
_CONTROL_CHARACTER = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_CONTROL_PICTURES = 0x2400
_IN_BACKTICKS = re.compile(r"`([^`\n]+)`")


class Inline(NamedTuple):
    """Static files to place in a page, with the source expression that lets a security policy admit them."""

    text: Markup
    policy_source: str


@cache
def inline(*names: str) -> Inline:
    text = "\n".join((files(_PACKAGE) / "static" / name).read_text(encoding="utf-8") for name in names)
    checksum = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return Inline(Markup(text), f"'sha256-{checksum}'")


def encode(html: str) -> bytes:
    """UTF-8, with control characters as their symbols (␀), since browsers would drop or hide them."""
    return _CONTROL_CHARACTER.sub(lambda found: chr(_CONTROL_PICTURES + found[0][0]).encode(), html.encode())


def prose(text: str) -> Markup:
    """One of Jurybox's own messages, which set commands and keys in backticks."""
    return Markup(_IN_BACKTICKS.sub(r"<code>\1</code>", str(escape(rewording.for_a_page(text)))))


def stated(message: Message, field: str) -> Any:
    """An optional field, or None. Read directly, an absent figure would come back as 0."""
    return getattr(message, field) if message.HasField(field) else None


@lru_cache(maxsize=4096)
def token(name: str) -> str:
    """A user's name for something, in a form that is safe in a space-separated attribute."""
    return quote(clipping.shorten(name), safe="")


def as_options(names: Iterable[str], chosen: str, locales: bool = False) -> list[tuple[str, str]]:
    """A drop-down's values and texts. What the address chose is among them, or it would look unset."""
    every = dict.fromkeys([*names, *[chosen] * bool(chosen)])
    return [(name, clipping.shorten(formats.locale_name(name) if locales else name)) for name in every]


def with_query(url: str, **more: object) -> str:
    """The address with more parameters. Those that are empty are left out."""
    query = urlencode({name: value for name, value in more.items() if value})
    return f"{url}{'&' if '?' in url else '?'}{query}" if query else url


class _Compiled(FileSystemBytecodeCache):
    """Compiling the templates costs more than filling them, so that is kept from command to command."""

    def __init__(self) -> None:
        # Jinja notices a changed template, but not a change to itself or to the settings below.
        super().__init__(pattern=f"jurybox-{digest(__version__, Path(__file__).read_bytes())}-%s")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a full disk
            super().dump_bytecode(bucket)


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_Compiled(),
    )
    templates.filters.update(
        advice=prose,  # the web app has its own, which leaves out commands
        ago=formats.ago,
        as_options=as_options,
        by_dimension=results.by_dimension,
        by_name=results.by_name,
        check_totals=results.check_totals,
        check_view=case_view.check_view,
        clip=clipping.clip,
        context_used=results.context_used,
        counted=counted,
        day=formats.day,
        dollars=dollars,
        duration=formats.duration,
        has_cost=results.has_cost,
        has_locales=results.has_locales,
        how_estimated=results.how_estimated,
        is_of_pairs=results.is_of_pairs,
        judge_note=results.judge_note,
        kind_of=stages.kind_of,
        locale_name=formats.locale_name,
        marked_pieces=claim_view.marked_pieces,
        moment=formats.moment,
        number=formats.number,
        percent=formats.percent,
        prose=prose,
        score=formats.score,
        shorten=clipping.shorten,
        stage_of=stages.stage_of,
        standing=results.standing,
        stated=stated,
        state_of=stages.state_of,
        step_view=step_view.step_view,
        steps_of=stages.steps_of,
        token=token,
        with_query=with_query,
    )
    templates.tests.update(at_stage=stages.is_at_stage, of_kind=stages.is_of_kind)
    return templates


def macro(template: str, name: str) -> Callable[..., Markup]:
    """A template's macro, to call from Python."""
    found: Callable[..., Markup] = getattr(environment().get_template(template).module, name)
    return found
