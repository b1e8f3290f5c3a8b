"""cases coverage: what the cases reach, and what they miss."""

import shlex
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from jurybox.api import coverage_upload
from jurybox.phrases import counted
from jurybox.suite.file import read_suite
from jurybox_cli.connection import connect
from jurybox_cli.process import Exit
from jurybox_cli.terminal import say, show_table
from jurybox_proto.golden_pb2 import Coverage
from jurybox_runtime.settings import Settings

BAR_WIDTH = 30


async def show_coverage(settings: Settings, path: Path, limit: int) -> Exit:
    file = read_suite(path)
    async with connect(settings) as api:
        coverage = (
            await api.measure_coverage(coverage_upload(file.suite, file.documents(), file.cases_so_far()))
        ).coverage
    total = coverage.approved + coverage.pending
    say(
        (
            f"{file.suite.name}: {counted(total, 'case')}, "
            f"{coverage.approved:,} approved and {coverage.pending:,} pending"
        ),
        "bold",
    )
    rows = [
        [
            "" if index else dimension,
            count.value or "(none)",
            f"{count.cases:,}",
            "█" * round(BAR_WIDTH * count.cases / max(total, 1)),
        ]
        for dimension, counts in groupby(coverage.dimensions, lambda count: count.dimension)
        for index, count in enumerate(counts)
    ]
    if rows:
        say()
        show_table(["Dimension", "Value", "Cases", ""], rows)
    if coverage.stale:
        _show_stale(coverage, limit)
    if coverage.documents and _show_knowledge(coverage, limit):
        say(
            f"Next: jurybox generate {shlex.quote(str(path))} --count N --out out. "
            "New cases go first to passages that no generated case has."
        )
    return Exit.DONE


def _show_stale(coverage: Coverage, limit: int) -> None:
    say()
    say(f"The passage of {counted(len(coverage.stale), 'case')} is no longer in the knowledge base:", "bold")
    _show_some(coverage.stale, limit)
    say("Their references may be wrong. Edit them, or reject them and generate others.")


def _show_knowledge(coverage: Coverage, limit: int) -> bool:
    """Whether any passage is untouched."""
    say()
    rows = [
        [each.name, f"{each.passages - len(each.untouched):,} of {each.passages:,}"]
        for each in coverage.documents
    ]
    show_table(["Document", "Passages touched"], rows)
    untouched = [place for document in coverage.documents for place in document.untouched]
    say()
    say(
        f"No case touches {counted(len(untouched), 'passage')}:"
        if untouched
        else "Every passage is touched.",
        "bold",
    )
    _show_some(untouched, limit)
    return bool(untouched)


def _show_some(names: Sequence[str], limit: int) -> None:
    for name in names[:limit]:
        say(f"  {name}")
    if len(names) > limit:
        say(f"  and {len(names) - limit:,} more, which --limit shows.")
