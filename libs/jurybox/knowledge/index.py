"""Ranks passages against a query with BM25."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

from jurybox.knowledge.terms import terms

# A longer query is searched by its start and its end, since a question may follow a pasted text.
_QUERY_CHARACTERS = 4000


class Index:
    """Never changes once it is built, so threads can share it."""

    def __init__(self, texts: Sequence[str]) -> None:
        import bm25s  # type: ignore[import-untyped]

        # On import, the library turns its own debug messages on.
        logging.getLogger("bm25s").setLevel(logging.WARNING)
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        corpus = [[numbers[term] for term in terms(text)] for text in texts]
        self._numbers = dict(numbers)
        self._bm25 = bm25s.BM25(k1=1.2, b=0.75)
        if numbers:
            self._bm25.index((corpus, self._numbers), create_empty_token=False, show_progress=False)

    def search(self, query: str, limit: int) -> list[int]:
        """The positions of the best texts that share a term with the query. The earlier wins a tie."""
        if len(query) > _QUERY_CHARACTERS:
            query = f"{query[: _QUERY_CHARACTERS // 2]} {query[-_QUERY_CHARACTERS // 2 :]}"
        known = sorted({self._numbers[term] for term in terms(query) if term in self._numbers})
        if not known or limit < 1:
            return []
        scores = self._scores(known)
        # Only the texts that reach the last place's score are sorted.
        costs, last = -scores, min(limit, len(scores)) - 1
        costs.partition(last)
        [best] = ((scores >= -costs[last]) & (scores > 0)).nonzero()
        positions: list[int] = best[(-scores[best]).argsort(kind="stable")[:limit]].tolist()
        return positions

    def _scores(self, known: list[int]) -> Any:
        """The library's own sums, but in one step. It takes one for each term, at three times the cost."""
        import numpy as np

        matrix = self._bm25.scores
        spans = list(map(slice, matrix["indptr"][known].tolist(), matrix["indptr"][1:][known].tolist()))
        texts, weights = (
            np.concatenate([matrix[part][span] for span in spans]) for part in ("indices", "data")
        )
        scores = np.zeros(matrix["num_docs"], np.float32)
        np.add.at(scores, texts, weights)
        return scores
