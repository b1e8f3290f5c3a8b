"""A release in Markdown, for a pull request. Users' text cannot become markup, a link or a mention."""

import re
from collections.abc import Iterator

from jurybox.phrases import counted, dollars
from jurybox_core.policy import CHECK, PAIRS, RUBRIC
from jurybox_gateway.pages.clipping import shorten
from jurybox_gateway.pages.formats import percent
from jurybox_gateway.pages.release_view import Group, Line, ReleaseView
from jurybox_gateway.pages.rendering import stated
from jurybox_proto.release_pb2 import ComparedSide
from jurybox_proto.report_pb2 import Rate

# A comment on a pull request holds 65,536 characters.
MOST_LINES, MOST_ROWS, LONGEST_TEXT = 30, 3, 300
_PLAIN_WORD = re.compile(r"[\w$%'.,:-]+")
_LIKE_A_LINK = re.compile(r"www\.|\w:\w|^_|_\W*$", re.IGNORECASE)


def release_markdown(view: ReleaseView) -> str:
    return "\n".join(_lines(view)) + "\n"


def _lines(view: ReleaseView) -> Iterator[str]:
    report, order = view.report, view.report.release.order
    yield f"## {view.headline}\n"
    about = [f"{_code(report.suite)}: {_code(report.target)} against {_code(order.baseline)}"]
    about += [
        counted(report.overall.cases, "case"),
        *[f"a change of {', '.join(order.changes)}"] * bool(order.changes),
    ]
    yield " · ".join([*about, *[f"commit {_code(order.commit)}"] * bool(order.commit)]) + "\n"
    if order.note.strip():
        yield f"> {_code(order.note)}\n"
    for reason in report.reasons[:MOST_LINES]:
        yield f"- **{reason.effect.capitalize()}.** {_prose(reason.text)}"
    if view.proviso:
        yield f"- **{view.proviso}**"
    yield f"- {view.sensitivity}\n"
    if lines := [line for line in view.lines(RUBRIC, PAIRS, CHECK) if line.moved]:
        yield "| | Locale | Before | After | Worse | Better | On average |"
        yield "|---|---|---|---|--:|--:|---|"
        yield from map(
            _table_row, sorted(lines, key=lambda line: line.comparison.result == "steady")[:MOST_LINES]
        )
        yield f"\nThe report has {len(lines) - MOST_LINES} more.\n" if len(lines) > MOST_LINES else ""
    for group in (*view.groups(vetoes=True), *view.groups(vetoes=False)):
        yield from _group(group)
    yield (
        f"Release `{report.run_id}`, revision {report.revision}. "
        f"Cost: {dollars(stated(report.cost, 'usd'))}. Digest of the record: `{report.release.digest}`"
    )


def _table_row(line: Line) -> str:
    found = line.comparison
    kind = (
        " (with stopped)"
        if found.with_stopped
        else {PAIRS: " (win rate)", CHECK: " (check)"}.get(found.kind, "")
    )
    name = _code(found.name).replace("|", "\\|") + kind
    cells = name, found.locale, _rate(line.before), _rate(line.after), found.worse, found.better, line.result
    return f"| {' | '.join(map(str, cells))} |"


def _rate(rate: Rate | None) -> str:
    if rate is None:
        return "–"
    return percent(rate.value) + f" ({percent(rate.low)} to {percent(rate.high)})" * (rate.low < rate.high)


def _group(group: Group) -> Iterator[str]:
    yield f"### {group.title}: {group.total:,}\n"
    for row in group.rows[:MOST_ROWS]:
        yield f"- {_code(row.name)}, case {_code(row.id)}: {_code(row.input)}"
        yield f"  - Before: {_side(row.baseline)}\n  - After: {_side(row.candidate)}"
    yield ""


def _side(side: ComparedSide) -> str:
    rulings = (f"{_code(f'{each.reviewer} ruled {each.label}. {each.note}')}" for each in side.rulings[:2])
    return " ".join([_code(side.response) if side.HasField("response") else "no response.", *rulings])


def _prose(text: str) -> str:
    """One of Jurybox's messages, which may quote a name or an endpoint's error."""
    words = shorten(text, 2 * LONGEST_TEXT).split()
    return " ".join(
        word if _PLAIN_WORD.fullmatch(word) and not _LIKE_A_LINK.search(word) else _code(word)
        for word in words
    )


def _code(text: str) -> str:
    line = shorten(" ".join(text.split()), LONGEST_TEXT)
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"
