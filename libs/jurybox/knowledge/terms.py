"""Turns text into the terms that are indexed and searched, with no need to know its language."""

import re
from functools import lru_cache

from jurybox.knowledge.words import ENDINGS, FUNCTION_WORDS, plain, runs, stem
from jurybox_core.scripts import pairs

_LONGEST_WORD = 64
_FUNCTION_WORDS = frozenset(map(plain, FUNCTION_WORDS))
# The English and German endings that `ENDINGS` does not cover.
_SUFFIX = re.compile(r"(?<=...)(?:ings?|ed|ern?|em)$")
# "Maerz" is how "März" is typed without umlauts.
_UMLAUT = re.compile(r"(?<=[aou])e(?=..)")
_HAN = re.compile(r"[\u3400-\u9fff]")


def terms(text: str) -> list[str]:
    found: list[str] = []
    for unspaced, word in runs(text):
        if unspaced:
            # One Han character can be a word, and in Japanese is often all that inflections share.
            found += pairs(unspaced) + _HAN.findall(unspaced)
        else:
            found += _word_terms(word[:_LONGEST_WORD])
    return found


@lru_cache(maxsize=50_000)
def _word_terms(word: str) -> tuple[str, ...]:
    """A word's root, with the root's start and its end, so that a part matches less than the whole.

    The start is shared by related words ("approve", "approval"). The two ends are shared with the
    parts of a compound: "Urlaub" finds both "Urlaubsantrag" and "Resturlaub".
    """
    word = plain(word)
    if word in _FUNCTION_WORDS:
        return ()
    if len(word) < 3:
        return (word,)
    if any(map(str.isdigit, word)):
        # A code is only ever itself, and weighs as much as a word.
        return word, f"<{word}", f"{word}>"
    root = _UMLAUT.sub("", _SUFFIX.sub("", word))
    root = root[:3] + root[3:].rstrip(ENDINGS)
    return root, f"<{stem(root)}", f"{root[-5:]}>"
