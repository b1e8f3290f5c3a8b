"""The response is neither too short nor too long."""

import re
from collections.abc import Iterator

from jurybox_proto.check_pb2 import Check
from jurybox_runtime.checks.rule import Rule, outcome_of
from jurybox_runtime.checks.text import IDEOGRAPHS, composed

# A word starts at a letter or digit, so bullets and dashes do not count.
_WORD = re.compile(rf"[{IDEOGRAPHS}]|[^\W_][^\s{IDEOGRAPHS}]*")


def build(check: Check) -> Rule:
    unit = check.unit or "characters"

    def problems(response: str) -> Iterator[str]:
        length = len(_WORD.findall(response) if unit == "words" else composed(response.strip()))
        if length < check.min:
            yield f"the length in {unit} is {length}, under the minimum of {check.min}"
        if check.HasField("max") and length > check.max:
            yield f"the length in {unit} is {length}, over the maximum of {check.max}"

    return lambda record: outcome_of(problems(record.response))
