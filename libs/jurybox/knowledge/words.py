"""Finds the words of a text in any script. Retrieval and the heuristic judges both build on it."""

import re
import unicodedata
from typing import Literal

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words, and Hangul joins particles to
# them. As in search engines, each pair of neighbouring characters stands in for a word.
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
# \w leaves out combining marks, which are part of a word in Indic, Arabic and Hebrew writing.
_MARKS = "".join(c for c in map(chr, range(0x300, 0xE00)) if unicodedata.category(c).startswith("M"))
_TOKEN = re.compile(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]|[{_MARKS}])+)")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
# Letters that Latin, Greek and Cyrillic inflections are mostly made of.
ENDINGS = "aeiouyns" + "αεηιουωνσ" + "аеиоуыэюя"
# In other languages only the shortest words are left out, which makes scores a little higher.
FUNCTION_WORDS = frozenset(
    """
    about also and any are been but can could did does for from get had has have her his how into its many
    may much our she should than that the their them then there these they this was were what when where
    which who why will with would yes you your
    aber als auch auf aus bei beim bin bis das dass dein deine deinem deinen deiner dem den der des dich die
    dir ein eine einem einen einer eines für gibt habe haben hast hat ich ihr ihre ist kann kannst mein
    meine meinem meinen meiner mich mir mit oder sich sie sind und uns viel viele vom von wann welche wenn
    wer werden wie wir wird zum zur
    από για είναι ένα ένας και μια μου που πώς σας σου στα στη στην στις στο στον την της τις τον του τους των
    """.split()  # noqa: SIM905
)


def runs(text: str) -> list[tuple[str, str]]:
    """In order, each run of unspaced writing as `(run, "")` and each other word as `("", word)`."""
    return _TOKEN.findall(_normalized("NFKC", text))


def pairs(run: str) -> list[str]:
    """Each two neighbouring characters, or the only one."""
    return [run[start : start + 2] for start in range(max(len(run) - 1, 1))]


def plain(word: str) -> str:
    """The word without capitals, accents or a final sigma."""
    folded = word.casefold()
    return folded if folded.isascii() else _normalized("NFD", folded).translate(_ACCENTS)


def stem(plain_word: str) -> str:
    """The first three to five letters, which most inflections of a word share."""
    return plain_word[:3] + plain_word[3:5].rstrip(ENDINGS)


def _normalized(form: Literal["NFKC", "NFD"], text: str) -> str:
    """In pieces, because normalising is quadratic in the length of a run of combining marks."""
    return "".join(unicodedata.normalize(form, text[at : at + 256]) for at in range(0, len(text), 256))
