"""Looks for a check's `patterns`, which are literal text."""

import re
from collections.abc import Iterator

from jurybox_proto.check_pb2 import Check
from jurybox_runtime.checks.text import folded, whole_word_pattern


class LiteralPatterns:
    def __init__(self, check: Check) -> None:
        self._keep_case = check.case_sensitive
        self._patterns = {}
        for text in check.patterns:
            sought = folded(text, keep_case=self._keep_case)
            self._patterns[text] = (
                whole_word_pattern(sought) if check.whole_words else re.compile(re.escape(sought))
            )

    def search(self, response: str) -> Iterator[tuple[str, bool]]:
        """Each pattern as the suite wrote it, and whether the response holds it."""
        response = folded(response, keep_case=self._keep_case)
        return ((text, bool(pattern.search(response))) for text, pattern in self._patterns.items())
