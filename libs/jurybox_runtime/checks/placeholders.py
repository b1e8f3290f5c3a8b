"""No piece of an unfilled template is left in the response."""

import re
from collections.abc import Iterator

from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.rule import Rule, outcome_of
from jurybox_runtime.checks.text import without_code

_VARIABLE = r"[^\W\d][\w.-]{0,60}+"
# Brackets have many honest uses, so only wording that asks to be replaced counts.
_REQUEST = r"""(?i:
    (?:insert|your|placeholder|todo|tbd|tbc|fixme|xxx+|ihre?|deine?|platzhalter|votre|insérer|insertar)
    (?:[ _:][^\[\]<>\n]{0,80}+)?
  | (?:[^\W_]{1,20}+[ _-]|[^\W_]{1,20}+'s[ ]){0,2}
    (?:name|date|address|e-?mail|phone|number|amount|company|datum|όνομα|姓名|here|einfügen)
)"""
_HTML_TAG = (
    r"(?:A|B|I|P|U|BR|HR|EM|LI|OL|UL|T[DHR]|DIV|PRE|SU[BP]|BODY|CODE|HEAD|HTML|SPAN|STRONG|TABLE|TITLE)>"
)
_PLACEHOLDER = re.compile(
    rf"""
      \{{\{{[ ]?[#/.$]?{_VARIABLE}(?:[ |][^{{}}\n]{{0,80}}+)?\}}\}}   # Jinja, Handlebars, Go
    | \{{%[^{{}}%\n]{{1,80}}+%\}}
    | \$\{{{_VARIABLE}\}}
    | \{{(?<![_^]\{{)(?=\w[\w.-]){_VARIABLE}\}}                       # One letter is a set or a subscript.
    | %\({_VARIABLE}\)[sd]
    | \[(?<![a-z0-9_\]]\[){_REQUEST}\](?![(\[])                       # Neither an index nor a link.
    | <(?<![A-Za-z]<)(?!{_HTML_TAG})(?:[A-Z][A-Z_ -]{{1,60}}+|{_REQUEST})>
    | l(?i:orem\s{{1,5}}ipsum) | L(?i:orem\s{{1,5}}ipsum)
    """,
    re.VERBOSE,
)
_LATEX_COMMAND = re.compile(r"\\[A-Za-z]++(?:\{[^{}\n]{0,80}+\})++")


def build(check: Check) -> Rule:
    return lambda record: outcome_of(_problems(record))


def _problems(record: Record) -> Iterator[str]:
    prose = _LATEX_COMMAND.sub(" ", without_code(record.response))
    for match in _PLACEHOLDER.finditer(prose):
        found = match[0]
        is_citation = any(passage.id == found[1:-1] for passage in record.context)
        is_element = found.startswith("<") and _is_closed(found, prose, match.end())
        if not (is_citation or is_element):
            yield f"the placeholder {found} was left in"


def _is_closed(tag: str, prose: str, start: int) -> bool:
    return prose.find(f"</{tag[1:]}", start, start + 2000) >= 0
