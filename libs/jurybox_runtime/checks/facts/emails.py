"""Email addresses."""

import re
from collections.abc import Iterator

from jurybox_runtime.checks.facts.fact import Fact, Kind
from jurybox_runtime.checks.text import WORD_CHARACTER

_DOMAIN = re.compile(rf"@(?:(?:{WORD_CHARACTER}|-){{1,63}}+\.){{1,8}}(?!\d){WORD_CHARACTER}{{2,63}}")
_MAILBOX_BACKWARDS = re.compile(rf"(?:{WORD_CHARACTER}|[_%+'-]|\.(?!\.))*{WORD_CHARACTER}")


def emails_in(text: str) -> Iterator[Fact]:
    position = 0
    for domain in _DOMAIN.finditer(text):
        at = domain.start()
        if mailbox := _MAILBOX_BACKWARDS.match(text[max(at - 64, position) : at][::-1]):
            start, position = at - mailbox.end(), domain.end()
            keys = {text[start:position].casefold()}
            yield Fact(Kind.EMAIL, text[start:position], start, keys, keys)
