"""A judge that misses rude responses until it is told of them, and a writer that can tell it."""

import json
import re

from tests.support.stand_in import vote

CURE = "Fail a response that is RUDE."


def faults(number):
    return " BAD" * (number % 10 == 0) + " RUDE" * (number % 3 == 0)


def right_label(text):
    return "fail" if "BAD" in text or "RUDE" in text else "pass"


def rows(count=90, start=1):
    return [
        {
            "input": f"earlier question #{n}#",
            "response": f"earlier answer #{n}#{faults(n)}",
            "locale": "en",
            "rubric": "quality",
            "human": {"r1": right_label(faults(n))},
        }
        for n in range(start, start + count)
    ]


def numbers_in(calls):
    return {int(number) for call in calls for number in re.findall(r"#(\d+)#", json.dumps(call.body))}


def blind_judge(call):
    response = call.section("response")
    return vote(right_label(response if CURE in call.prompt else response.replace("RUDE", "")))


def rewrite(instructions):
    return json.dumps({"diagnosis": "It misses something.", "instructions": instructions})


def tuner(call):
    return rewrite(CURE if "RUDE" in call.last_message else "Be careful.")


def memoriser(call):
    """It writes down each item that it is shown with its label, after those that it had."""
    shown = re.findall(r"Reviewers: (\w+)\..*?(#\d+#)", call.last_message, re.DOTALL)
    known = re.findall(r"#\d+#=\w+", call.last_message)
    return rewrite(" ".join(dict.fromkeys([*known, *(f"{name}={label}" for label, name in shown)])))
