"""Where a reply has texts, for a user who has yet to find the answer's path."""

import json
from collections.abc import Iterator
from typing import Any

_DEEPEST = 8


def text_paths(value: Any, path: str = "", depth: int = 0) -> Iterator[str]:
    """As JMESPath writes them. A list's first entry stands for the rest."""
    if isinstance(value, str):
        yield path or "@"
    elif depth < _DEEPEST and isinstance(value, list) and value:
        yield from text_paths(value[0], f"{path}[0]", depth + 1)
    elif depth < _DEEPEST and isinstance(value, dict):
        for key, inner in value.items():
            name = key if key.isascii() and key.isidentifier() else json.dumps(key)
            yield from text_paths(inner, f"{path}.{name}" if path else name, depth + 1)
