"""How often matching by text errs, when a target cuts the same documents at other sizes.

Each question's passages are joined into one document, which is cut again every so many words. A piece's
place in that document says how much of each original passage it truly holds.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from jurybox_aggregator.sources import Search, search
from jurybox_proto.record_pb2 import Passage

SIZES = (40, 100, 250, 600)
# Neighbouring passages of these documents overlap, so a piece of one may hold words of another.
REPEATED_WORDS = 20


def trials(passages: list[str], size: int) -> Iterator[tuple[str, bool]]:
    """For each passage as the source: which pieces the target reports, and whether the source is found."""
    words = " ".join(passages).split()
    pieces = {at: Passage(text=" ".join(words[at : at + size])) for at in range(0, len(words), size)}
    end = 0
    for text in passages:
        start, end = end, end + len(text.split())
        held = {at: min(end, at + size) - max(start, at) for at in pieces}
        rest = " ".join(words[:start] + words[end:])
        runs = (" ".join(words[at : at + REPEATED_WORDS]) for at in range(start, end - REPEATED_WORDS + 1))
        repeated = ", but others repeat some of it" * any(run in rest for run in runs)
        reported = {
            "all that hold it": [pieces[at] for at in pieces if held[at] > 0],
            "the best one": [pieces[max(held, key=held.__getitem__)]],
            f"none that holds it{repeated}": [pieces[at] for at in pieces if held[at] <= 0],
        }
        for name, some in reported.items():
            if some:
                yield name, search(Passage(text=text), some) is Search.FOUND


def findings(rows: list[dict[str, Any]]) -> Iterator[str]:
    documents = {tuple(dict.fromkeys(row["context"])) for row in rows}
    for size in SIZES:
        counts = Counter(trial for document in documents if document for trial in trials([*document], size))
        for name in sorted({name for name, _ in counts}):
            total = counts[name, True] + counts[name, False]
            yield f"{size:4} words, {name}: found {counts[name, True]} of {total}"
