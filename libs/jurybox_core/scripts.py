"""What finding words needs to know of the world's scripts."""

import unicodedata
from collections.abc import Iterator

# For character classes.
HAN = r"\u3400-\u9fff"
# Thai, Lao, Myanmar, Khmer and kana: no spaces, and a letter means nothing by itself.
UNSPACED_LETTERS = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc"


def marks_between(first: int, end: int) -> str:
    """Combining marks, which are part of a word in many scripts, and which \\w leaves out."""
    return "".join(c for c in map(chr, range(first, end)) if unicodedata.category(c).startswith("M"))


def pairs(run: str) -> list[str]:
    """Each two neighbouring characters, or the only one. They stand in for words that have no spaces."""
    return [run[start : start + 2] for start in range(max(len(run) - 1, 1))]


def pieces(text: str) -> Iterator[str]:
    """To normalise one at a time, since that is quadratic in the length of a run of combining marks."""
    return (text[at : at + 256] for at in range(0, len(text), 256))
