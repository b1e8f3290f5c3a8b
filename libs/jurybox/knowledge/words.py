"""Finds the words of a text in any script. Retrieval and the heuristic judges both build on it."""

import re
import unicodedata
from functools import cache
from typing import Literal

from jurybox_core.scripts import HAN, UNSPACED_LETTERS, marks_between, pieces

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words, and Hangul joins particles to
# them. As in search engines, each pair of neighbouring characters stands in for a word.
UNSPACED = rf"{UNSPACED_LETTERS}{HAN}\uac00-\ud7a3"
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
    return _token().findall(_normalized("NFKC", text))


@cache
def _token() -> re.Pattern[str]:
    """It is slow to compile, and many commands never need it."""
    return re.compile(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]++|[{marks_between(0x300, 0xE00)}])++)")


def plain(word: str) -> str:
    """The word without capitals, accents or a final sigma."""
    folded = word.casefold()
    return folded if folded.isascii() else _normalized("NFD", folded).translate(_ACCENTS)


def stem(plain_word: str) -> str:
    """The first three to five letters, which most inflections of a word share."""
    return plain_word[:3] + plain_word[3:5].rstrip(ENDINGS)


def _normalized(form: Literal["NFKC", "NFD"], text: str) -> str:
    return "".join(unicodedata.normalize(form, piece) for piece in pieces(text))
