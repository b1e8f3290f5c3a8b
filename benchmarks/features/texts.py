"""Seeded text in three languages, with the word frequencies and the mixed lengths of real writing."""

import random
from functools import cache
from itertools import accumulate

VOCABULARY = 20_000
# The commonest words are real, so that the language can be told. The rest are made of its syllables.
_LANGUAGES = {
    "en": (
        "the of and to a in is you that it for on are with as be at this have from or by not what can how "
        "when your which their will each about if days leave pay work year manager request must should "
        "before after month office team contract hours travel receipt approval training salary notice",
        "b c d f g h l m n p r s t w th sh st tr",
        "a e i o u ea ing er",
    ),
    "de": (
        "der die und in den von zu das mit sich des auf für ist im dem nicht ein eine als auch es an werden "
        "aus wie wann ich kann muss Tage Urlaub Gehalt Arbeit Jahr Antrag vor nach Monat Büro Vertrag "
        "Stunden Reise Beleg Genehmigung Schulung Kündigung",
        "b d f g h k l m n r s t w z sch st pf",
        "a e i u ä ü ei en ung",
    ),
    "el": (
        "και το να η της του με την που για από τα ο σε είναι δεν θα οι των στο πώς πότε μπορώ πρέπει "
        "ημέρες άδεια μισθός εργασία έτος αίτηση πριν μετά μήνας γραφείο σύμβαση ώρες ταξίδι έγκριση",
        "β γ δ θ κ λ μ ν π ρ σ τ φ χ στ",
        "α ε η ι ο ά έ ό ου",
    ),
}
LOCALES = tuple(_LANGUAGES)
# The word of rank n has 1/n of the commonest word's frequency.
_FREQUENCIES = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))


@cache
def _vocabulary(locale: str) -> list[str]:
    common, starts, ends = (words.split() for words in _LANGUAGES[locale])
    chance, syllables = random.Random(locale), [start + end for start in starts for end in ends]
    made = ("".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(VOCABULARY))
    return [*common, *made][:VOCABULARY]


class Texts(random.Random):
    def locale(self) -> str:
        return self.choices(LOCALES, (6, 3, 1))[0]

    def about(self, usual: float) -> int:
        """Mostly near that many, and now and then several times more."""
        return max(1, round(usual * self.lognormvariate(0, 0.5)))

    def phrase(self, locale: str, words: int) -> str:
        text = " ".join(self.choices(_vocabulary(locale), cum_weights=_FREQUENCIES, k=words))
        return text[0].upper() + text[1:]

    def sentence(self, locale: str) -> str:
        number = f" {self.randint(2, 400)}" * (self.random() < 0.2)
        return f"{self.phrase(locale, 3 + self.about(11))}{number}."

    def sentences(self, locale: str, usual: float) -> list[str]:
        return [self.sentence(locale) for _ in range(self.about(usual))]

    def question(self, locale: str) -> str:
        background = self.sentences(locale, 2) if self.random() < 0.3 else []
        return " ".join([*background, f"{self.phrase(locale, 3 + self.about(7))}?"])
