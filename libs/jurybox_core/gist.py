"""What is left of a question without its case, accents, punctuation, word order and filler words."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from jurybox_core.scripts import HAN, UNSPACED_LETTERS, marks_between, pairs, pieces

_INDIC_MARKS = marks_between(0x900, 0xE00)
_TOKEN = re.compile(rf"[{HAN}]|[{UNSPACED_LETTERS}]+|(?:[^\W_{HAN}{UNSPACED_LETTERS}]+|[{_INDIC_MARKS}])+")
_IS_UNSPACED = re.compile(rf"[{HAN}{UNSPACED_LETTERS}]").match
_ACCENTS = re.compile(r"[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652]")
_NEGATED = re.compile(r"\b(?:can['’]?t|cannot|won['’]t)\b|n['’]t\b")
_FILLER_PHRASES = re.compile(
    r"\b(?:good (?:morning|afternoon|evening)|(?:hi|hello|hey) (?:there|team)|quick question|excuse me"
    r"|tell me|thanks in advance|guten (?:tag|morgen|abend)|kurze frage|vielen dank"
    r"|γεια σ(?:ασ|ου)|buenos dias|por favor|s['’]il (?:vous|te) plait|добрыи день)\b"
    r"|['’](?:s|m|re|ve|d|ll)\b"
    r"|[你您]好|[请請][问問]|谢谢|謝謝|一下|可以|こんにちは|すみません|สวัสดี|ครับ|ค่ะ|คะ"
)
# Question words, and prepositions such as "before" and "without", change what is asked and are not here.
_FILLER_WORDS = """
    a am an and any are at be can could dear did do does for get got had has have hello hey hi i in is just
    kindly many may me much my of on our please pls receive should so some thank thanks that the there this
    to we will would you your
    bekomme bin bitte danke darf das dem den denn der des die ein eigentlich eine einem einen einer erhalte
    es fur gibt habe hallo hat ich im ist kann mal mein meine meinem meinen meiner
    mich mir sind und viel viele
    γεια για ειναι ενα ευχαριστω εχω η θα και καλημερα καλησπερα μια μου μπορω να ο οι παρακαλω στη στην στο
    τα τη την τησ το τον του των
    bonjour de des du est et j je l la le les ma merci mes mon salut un une
    del el gracias hola las los mi mis una y
    buongiorno ciao grazie obrigada obrigado ola merhaba
    здравствуите пожалуиста привет спасибо مرحبا شكرا नमस्ते 안녕하세요
    我 你 您 的 了 吗 嗎 呢 啊 呀 吧 是 有 能
"""
_NEGATION_WORDS = """
    no not never without kein keine keinen nicht nie ohne δεν μην οχι χωρισ pas sans sin не нет без
    不 没 沒 未
"""
_FILLERS, _NEGATIONS = frozenset(_FILLER_WORDS.split()), frozenset(_NEGATION_WORDS.split())


class Gist(NamedTuple):
    terms: tuple[str, ...]
    # Numbers and negations, of which one is enough to make another question.
    decisive: tuple[str, ...]
    terms_per_word: int


def gist_of(text: str) -> Gist:
    folded = _folded(text)
    tokens = _TOKEN.findall(_FILLER_PHRASES.sub(" ", _NEGATED.sub(" not", folded)))
    # "Hello" and "Thanks" are nothing but filler, and are still two messages.
    meaningful = set(tokens) - _FILLERS or _TOKEN.findall(folded) or folded.split()
    terms = sorted({term for token in meaningful for term in _terms(token)})
    decisive = [term for term in terms if term in _NEGATIONS or term[0].isdigit() or term[-1].isdigit()]
    unspaced = not folded.isascii() and 2 * sum(1 for term in terms if _IS_UNSPACED(term)) > len(terms)
    return Gist(tuple(terms), tuple(decisive), 2 if unspaced else 1)


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    apart = (unicodedata.normalize("NFKD", piece) for piece in pieces(text))
    return "".join(unicodedata.normalize("NFC", _ACCENTS.sub("", piece.casefold())) for piece in apart)


@lru_cache(maxsize=50_000)
def _terms(token: str) -> tuple[str, ...]:
    """A word without a plural s, a Han character, or each two neighbouring letters of an unspaced run."""
    if _IS_UNSPACED(token):
        return tuple(pairs(token))
    return (token.removesuffix("s") if len(token) > 3 and token not in _NEGATIONS else token,)
