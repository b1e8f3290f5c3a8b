"""A case's source, and whether it is among the target's passages."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from jurybox.knowledge.words import plain, runs
from jurybox_core.retrieval import names, overlaps, shingles
from jurybox_proto.record_pb2 import Passage, Record

_LONGEST_REMEMBERED = 10_000


class Search(IntEnum):
    """What looking for a source came to. Of several sources, the lowest stands."""

    FOUND = 1
    # Only ids could be compared, and none is the source's. That may mean only that the ids are of two kinds.
    NO_SUCH_ID = 2
    NO_SUCH_TEXT = 3
    IMPOSSIBLE = 4


def sources_of(case: Record, *, with_context: bool) -> list[Passage]:
    if named := case.fields.get("source", "").strip():
        given = [passage for passage in case.context if with_context and names(named, passage.id)]
        quoted = case.reference.partition(f"Source: {named}\n")[2]  # as a generated case has it
        return given or [Passage(id=named, text=quoted)]
    return list(case.context) if with_context else []


def search(source: Passage, passages: Sequence[Passage]) -> Search:
    """Where both sides have text it decides, since an id may be a rank, or name a whole document."""
    wanted = _shingles(source.text)
    texts = [_shingles(passage.text) if wanted else frozenset() for passage in passages]
    if overlaps(wanted, texts):
        return Search.FOUND
    ids = [passage.id for passage, text in zip(passages, texts, strict=True) if not text]
    if any(names(source.id, each) for each in ids):
        return Search.FOUND
    if not passages or any(texts):
        return Search.NO_SUCH_TEXT
    return Search.NO_SUCH_ID if source.id and any(ids) else Search.IMPOSSIBLE


def _shingles(text: str) -> frozenset[str]:
    return (_remembered if len(text) <= _LONGEST_REMEMBERED else _cut)(text)


def _cut(text: str) -> frozenset[str]:
    """In a script without spaces, each character stands for a word."""
    return shingles([each for unspaced, word in runs(text) for each in unspaced or [plain(word)]])


# The same passages are retrieved again and again, and cutting them is most of the cost.
_remembered = lru_cache(maxsize=1024)(_cut)
