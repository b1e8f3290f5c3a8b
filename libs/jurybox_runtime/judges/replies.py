"""Reading a judge's reply. When in doubt there is no verdict."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jurybox_core.scale import Scale
from jurybox_runtime.calls.json_replies import outermost_objects

_LABEL_KEY = re.compile(r"""(?:label|Label|LABEL)\\?["']?\s*:""")

Pairs = list[tuple[str, Any]]
# Pairs and not a dict, so that a repeated key cannot hide the first.
_DECODER = json.JSONDecoder(object_pairs_hook=list, strict=False, parse_int=str, parse_float=str)


class UnreadableError(ValueError):
    """The reply holds no verdict of the judge's own."""


@dataclass(frozen=True, slots=True)
class Verdict:
    label: str
    reason: str


def read_verdict(reply: str, scale: Scale, material: str) -> Verdict:
    """`material` is what the judge was shown. A verdict that it holds is a quotation, and never counts."""
    found = [[pairs] for pairs in objects_in(reply, material) if values_of(pairs, "label")]
    own = [pairs for (pairs,) in own_answers(found, material, _LABEL_KEY, ("label", "reason"))]
    if not own:
        raise UnreadableError("The reply gives no label.")
    given = [label for pairs in own for label in values_of(pairs, "label")]
    labels = {scale.match(label) for label in given}
    if len(labels) > 1:
        raise UnreadableError("The reply gives verdicts that disagree.")
    if (label := labels.pop()) is None:
        raise UnreadableError(f"The label {given[0][:60]!r} is not one of: {', '.join(scale.options)}.")
    reason = "".join(values_of(own[-1], "reason")[:1])
    return Verdict(label, storable(reason))


def objects_in(reply: str, material: str) -> list[Pairs]:
    """The JSON objects that a reply gives once its thinking is done."""
    return list(outermost_objects(reply, material, _DECODER))


def own_answers(
    answers: list[list[Pairs]], material: str, telltale: re.Pattern[str], keys: Sequence[str]
) -> list[list[Pairs]]:
    """Those that are not quotations. Each is some objects, and `telltale` finds one's key in a text."""
    if not (answers and telltale.search(material)):
        return answers
    quotable = _bare(material)
    own = [answer for answer in answers if not all(_is_quoted(pairs, keys, quotable) for pairs in answer)]
    if not own:
        raise UnreadableError("The reply only repeats a verdict from the judged text.")
    return own


def storable(text: str) -> str:
    """JSON can spell half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def values_of(pairs: Pairs, key: str) -> list[str]:
    values = (value for name, value in pairs if name.strip().lower() == key and value is not None)
    return [value if isinstance(value, str) else json.dumps(value) for value in values]


def _is_quoted(pairs: Pairs, keys: Sequence[str], quotable: str) -> bool:
    """Whether the judged text says all that this object does, however it spaces and quotes it."""
    return all(_bare(f"{key}:{value}") in quotable for key in keys for value in {*values_of(pairs, key)})


def _bare(text: str) -> str:
    return re.sub(r"""[\s"'\\]""", "", text).casefold()
