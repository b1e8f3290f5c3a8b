"""Cuts text that is too long for one passage, at the most natural places."""

import re
from collections.abc import Iterator

# A stop after a digit or after a word of one or two letters is mostly an ordinal or an abbreviation.
SENTENCE_END = re.compile(
    r"""(?: (?<=[^\W\d_]{3}) \. | (?<=[)\]%"”’»]) \. | [!?;\u037e।؟۔] ) ["”’»)]* \s | [。！？]+ [」』”）]*""",
    re.VERBOSE,
)
# Best first. The last keeps a combining accent with its letter.
_BREAKS = [
    re.compile(r"\n\s*\n"),
    re.compile(r"\n"),
    SENTENCE_END,
    re.compile(r"[.,:]\s|[，、；：]"),
    re.compile(r"\s"),
    re.compile(r"[^\u200d](?=[^\W_])"),
]


def split_text(text: str, limit: int) -> Iterator[str]:
    """Pieces of at most `limit` characters. Only the white space at a cut is lost."""
    start = 0
    while len(text) - start > limit:
        # Sharing the end between two pieces avoids a last piece of a few words.
        room = min(limit, (len(text) - start) * 2 // 3 + 1)
        end = _last_break(text, start + limit // 4, start + room)
        if piece := text[start:end].strip():
            yield piece
        start = end
    if piece := text[start:].strip():
        yield piece


def _last_break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, earliest, latest)]:
            return ends[-1]
    return latest
