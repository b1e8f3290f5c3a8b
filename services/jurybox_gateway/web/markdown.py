"""Markdown that a model wrote, as HTML that runs nothing, loads nothing and hides nothing."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

# The parser's time goes with the marks that it must weigh. Past these limits, text is shown as written.
MAX_CHARACTERS = 30_000
MAX_MARKS = 3000
MAX_BRACKETS = 300
MAX_NESTING = 12
_MARK = re.compile(r"[\n!#$%&*+\-:<=>@\[\\\]^_`{|}~]")
_WORD = re.compile(r"[^\W_]+")
_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)


def markdown(text: str) -> Markup:
    if not _is_too_costly(text):
        # The parser would turn NUL into U+FFFD, where every other page shows its symbol.
        tokens = _PARSER.parse(text.replace("\0", "␀"))
        if not _loses_words(text, tokens):
            return Markup(
                f'<div class="markdown">{_PARSER.renderer.render(tokens, _PARSER.options, {})}</div>'
            )
    return Markup('<div class="markdown verbatim" dir="auto">{}</div>').format(text)


def _loses_words(text: str, tokens: Sequence[Token]) -> bool:
    """Markdown drops a row's extra cells, words after a code fence's language, and very deep nesting."""
    kept = " ".join(f"{token.content} {''.join(token.info.split()[:1])}" for token in tokens)
    return len(_WORD.findall(kept)) < len(_WORD.findall(text))


def _is_too_costly(text: str) -> bool:
    if len(text) > MAX_CHARACTERS or text.count("[") > MAX_BRACKETS or len(_MARK.findall(text)) > MAX_MARKS:
        return True
    # A table's short rows are filled up with cells.
    lines = re.split(r"[\r\n]", text)
    return len(lines) * max(line.count("|") for line in lines) > MAX_MARKS


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return bool(_LINK.match(url))


class _Renderer(RendererHTML):
    def renderToken(self, tokens: Sequence[Token], idx: int, *rest: Any) -> str:  # noqa: N802
        token = tokens[idx]
        if token.type.startswith("heading_"):  # a response's headings are not the page's
            token.tag, token.attrs = "p", {"class": "markdown-heading"} if token.nesting == 1 else {}
        if alignment := token.attrs.pop("style", None):  # the security policy admits no style attribute
            token.attrs["class"] = str(alignment).replace("text-align:", "align-")
        if token.nesting == 1 and token.level == 0 and token.block:
            token.attrs["dir"] = "auto"
        if token.type == "table_open":  # it may scroll
            token.attrs["tabindex"] = "0"
        return super().renderToken(tokens, idx, *rest)

    def link_open(self, tokens: Sequence[Token], idx: int, _: Any, env: Any) -> str:
        link = tokens[idx]
        env.setdefault("addresses", []).append("" if link.markup == "autolink" else _address(link, "href"))
        return f'<a href="{escape(link.attrs["href"])}" rel="noreferrer" target="_blank">'

    def link_close(self, tokens: Sequence[Token], idx: int, _: Any, env: Any) -> str:
        return f"</a>{env['addresses'].pop()}"

    def image(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        image = tokens[idx]
        return f'<span class="markdown-image">Image: {escape(image.content)}</span>{_address(image, "src")}'


def _address(token: Token, attribute: str) -> str:
    shown = f"{token.attrs[attribute]} {token.attrs.get('title', '')}".strip()
    return f' <span class="markdown-address" dir="ltr">({escape(shown)})</span>'


_PARSER = _Parser(
    "js-default", {"html": False, "breaks": True, "maxNesting": MAX_NESTING}, renderer_cls=_Renderer
).disable("reference")  # a definition that nothing uses would vanish from the page
