"""The JMESPaths by which a suite finds the parts of a target's reply."""

import math
from typing import Any

import jmespath
from jmespath.parser import ParsedResult

MAX_PATH_CHARACTERS = 500
MOST_COPIES = 50
# In these, each child works on what the one before it gave.
_IN_SERIES = (
    "pipe",
    "subexpression",
    "index_expression",
    "projection",
    "value_projection",
    "filter_projection",
)


class CostlyPathError(ValueError):
    pass


def compiled_path(path: str) -> ParsedResult:
    """Raises ValueError for text that is no JMESPath, or that could take unbounded time."""
    if len(path) > MAX_PATH_CHARACTERS:
        raise CostlyPathError(f"is longer than {MAX_PATH_CHARACTERS} characters. Shorten it.")
    try:
        compiled = jmespath.compile(path)
        copies = _copies(compiled.parsed)
    except RecursionError:
        raise CostlyPathError("is nested too deeply. Simplify it.") from None
    if copies > MOST_COPIES:
        raise CostlyPathError(f"could copy parts of a reply more than {MOST_COPIES} times. Simplify it.")
    return compiled


def _copies(node: Any) -> int:
    """How many times larger than its input the result can be. Each `| [@, @]` doubles it."""
    if node["type"] == "function_expression" and node["value"] == "join":
        # A separator is repeated for every part of the reply.
        separator: dict[str, Any] = next(iter(node["children"]), {})
        if separator.get("type") != "literal" or len(str(separator["value"])) > MOST_COPIES:
            raise CostlyPathError(
                f"must join with a fixed text of at most {MOST_COPIES} characters, as in ' '."
            )
    each = [_copies(child) for child in node["children"] if isinstance(child, dict)]
    if node["type"] in _IN_SERIES:
        return math.prod(each)
    # to_string doubles every backslash.
    return max(sum(each), 1) * (2 if node["type"] == "function_expression" else 1)
