"""Whether a server dropped part of a prompt without saying so, going by the tokens that it counted."""

import re
from collections.abc import Sequence

# No server's window is smaller, so a lower count is one that was not kept.
SMALLEST_WINDOW_TOKENS = 500
# No tokenizer packs more letters into a token over a whole text, or spans many words with one.
MOST_LETTERS_PER_TOKEN = 10
MOST_WORDS_PER_TOKEN = 1.4
_OLLAMA = "fp_ollama"
# What Ollama's releases cut a prompt to. These show a slight cut too, and a cut in any script.
_CUT_SIZES = frozenset(
    size for power in range(12, 21) for size in (2**power, 2**power - 1, 2 ** (power - 1) + 2)
)


def was_cut(texts: Sequence[str], tokens: int, fingerprint: str) -> bool:
    if fingerprint == _OLLAMA and tokens in _CUT_SIZES:
        return True
    if tokens < SMALLEST_WINDOW_TOKENS or sum(map(len, texts)) < 6 * tokens:
        return False
    words = re.findall(r"[^\W_]+", " ".join(texts))
    return (
        len(words) > MOST_WORDS_PER_TOKEN * tokens or sum(map(len, words)) > MOST_LETTERS_PER_TOKEN * tokens
    )
