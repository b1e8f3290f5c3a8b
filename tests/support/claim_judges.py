"""Stand-ins for judges that rule on claims."""

import json
import re


def claims_in(call):
    return re.findall(r"^\[(\d+)\] (.*)$", call.section("claims"), re.MULTILINE)


def passages_in(call):
    return [
        text for _, text in re.findall(r"<context-(\w+)>\n(.*?)\n</context-\1>", call.last_message, re.DOTALL)
    ]


def verdict_on(claim):
    """In these tests a claim is unsupported when it says BAD, and a greeting is not checkable."""
    return "unsupported" if "BAD" in claim else "not_checkable" if "Hello" in claim else "supported"


def claim_judge(call):
    """Quotes each claim as its own evidence, whether or not the context holds it."""
    rulings = [
        {"id": int(id_), "evidence": text, "verdict": verdict_on(text)} for id_, text in claims_in(call)
    ]
    return json.dumps({"claims": rulings})
