"""Finding the JSON in what a model wrote, whatever thinking, prose or code fences stand around it."""

import json
import re
from collections.abc import Iterator
from typing import Any

# Each costs a pass over the text, so a reply of nothing but braces must not try them all.
MOST_OBJECTS = 200
MOST_CHARACTERS_TRIED = 20_000_000
_OBJECT_START = re.compile(r'\{\s*"')
_THINKING = re.compile(r"\s*<(think|thinking|thought|reasoning)>", re.IGNORECASE)
_END_OF_THINKING = re.compile(r"</(think|thinking|thought|reasoning)>", re.IGNORECASE)
_LENIENT = json.JSONDecoder(strict=False)


def outermost_objects(reply: str, material: str, decoder: json.JSONDecoder) -> Iterator[Any]:
    """`material` is text that the model was shown, and so may be quoting."""
    text, position, tried = _after_thinking(reply, material), 0, 0
    for _ in range(MOST_OBJECTS):
        if tried > MOST_CHARACTERS_TRIED or not (start := _OBJECT_START.search(text, position)):
            return
        try:
            found, position = decoder.raw_decode(text, start.start())
            yield found
        except (ValueError, RecursionError):
            position, tried = start.end(), tried + len(text) - start.start()


def last_object(reply: str) -> Any:
    found = list(outermost_objects(reply, "", _LENIENT))
    return found[-1] if found else None


def _after_thinking(reply: str, material: str) -> str:
    opened = _THINKING.match(reply)
    end = _END_OF_THINKING.search(reply)
    if opened and not end:
        return ""
    # Some chat templates open the thinking themselves. A closing tag may also be a quotation.
    if end and (opened or not (_END_OF_THINKING.search(material) or _is_one_object(reply))):
        return reply[end.end() :]
    return reply


def _is_one_object(text: str) -> bool:
    try:
        return bool(_LENIENT.decode(text))
    except (ValueError, RecursionError):
        return False
