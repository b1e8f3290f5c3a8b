"""Ways of reading text that several checks share. Every pattern in this package runs in linear time."""

import json
import re
import unicodedata

# Chinese and Japanese, where a character is about a word.
IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# With Thai, Lao, Burmese, Khmer and Korean: the scripts in which no space need mark the end of a word.
UNSPACED = f"{IDEOGRAPHS}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7af"
# A letter or digit that continues the word beside it.
WORD_CHARACTER = rf"[^\W_{UNSPACED}]"

_WORD_CHARACTER = re.compile(WORD_CHARACTER)
_LOOKALIKES = {
    **dict.fromkeys("\u00ad\u061c\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
    **dict.fromkeys("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ""),
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("“”„", '"'),
}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
# Unicode normalisation sorts each run of combining marks in quadratic time. No language stacks 30.
_MARKS = "".join(filter(unicodedata.combining, map(chr, range(0x300, 0x10000))))
_MARK = f"[{_MARKS}\u0f73\u0f75\u0f81\uff9e\uff9f\U00010000-\U0001efff]"
_MARK_PILE = re.compile(f"({_MARK}{{30}})(?={_MARK})")
_CODE = re.compile(r"(`{3,}+|~{3,}+).*?(?:\1|\Z)|`[^`\n]++`", re.DOTALL)

_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


def composed(text: str) -> str:
    """NFC, so that an accented letter is one character however it was typed."""
    return text if text.isascii() else unicodedata.normalize("NFC", _stream_safe(text))


def plain(text: str) -> str:
    """NFKC, without invisible characters, and with ASCII dashes and quotation marks."""
    if text.isascii():
        return text
    text = _LOOKALIKE.sub(lambda match: _LOOKALIKES[match[0]], text)
    return unicodedata.normalize("NFKC", _stream_safe(text))


def folded(text: str, *, keep_case: bool = False) -> str:
    """Plain text on one line, in the form in which two texts are compared."""
    text = " ".join(plain(text).split())
    # Case folding leaves the dot of the Turkish İ behind as a mark of its own.
    return text if keep_case else text.casefold().replace("i\u0307", "i")


def whole_word_pattern(*texts: str) -> re.Pattern[str]:
    """Finds any of the texts, except inside a longer word."""

    def bounded(text: str) -> str:
        # Looking behind from the end leaves the text first in the pattern, where `re` searches fastest.
        before = f"(?<!{WORD_CHARACTER}.{{{len(text)}}})" if _WORD_CHARACTER.match(text) else ""
        after = f"(?!{WORD_CHARACTER})" if _WORD_CHARACTER.match(text[-1:]) else ""
        return re.escape(text) + before + after

    return re.compile("|".join(map(bounded, texts)))


def unescaped(text: str) -> str:
    """JSON with its strings as a reader would see them. Any other text is left as it is."""
    if "\\" not in text or not text.lstrip().startswith(("{", "[")):
        return text
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return text
    return _JSON_STRING.sub(lambda string: f'"{json.loads(string[0])}"', text)


def without_code(text: str) -> str:
    """The text without Markdown's fenced and inline code."""
    return _CODE.sub(" ", text) if "`" in text or "~~~" in text else text


def _stream_safe(text: str) -> str:
    """Breaks up piles of combining marks, as Unicode's Stream-Safe Text Format does."""
    return _MARK_PILE.sub("\\1\u034f", text)
