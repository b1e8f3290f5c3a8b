"""Whether a judge's quotation is really in what the application had to go on."""

import re
import unicodedata
from collections.abc import Iterable

_QUOTE_MARKS = re.compile(r"[\"'`*‘’‚‛“”„‟«»‹›「」『』]")
# A letter or digit of a script that puts spaces between its words.
_SPACED = r"[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"
# A space matters only between two words, or where it keeps two numbers apart, as in "2027. 25 days".
_IDLE_SPACE = re.compile(rf" (?:(?<!{_SPACED} )(?<!\d[.,] )|(?!{_SPACED}))")
_INSIDE_A_WORD = re.compile(rf"(?<={_SPACED}){_SPACED}|(?<=\d[.,])\d|(?<=\d)[.,]\d")
# Normalising is quadratic in the length of a run of combining marks, so such a run is cut up.
_MANY_MARKS = re.compile(r"([^\w\s]{64})")
_ENDS = " .,;:!?。、"


class Sources:
    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = [_folded(text) for text in texts]

    def hold(self, quotation: str) -> bool:
        """Whether one source has these very words, whatever the spacing, case and quote marks.

        A quotation starts and ends with a whole word or number, so "5 days" is not in "25 days".
        """
        wanted = _folded(quotation).strip(_ENDS)
        return bool(wanted) and any(_holds(text, wanted) for text in self._texts)


def _holds(text: str, wanted: str) -> bool:
    start = -1
    while (start := text.find(wanted, start + 1)) >= 0:
        if not (_INSIDE_A_WORD.match(text, start) or _INSIDE_A_WORD.match(text, start + len(wanted))):
            return True
    return False


def _folded(text: str) -> str:
    normal = "".join(unicodedata.normalize("NFKC", piece) for piece in _MANY_MARKS.split(text))
    words = _QUOTE_MARKS.sub("", normal.casefold()).split()
    return _IDLE_SPACE.sub("", " ".join(words))
