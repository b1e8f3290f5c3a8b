"""A stand-in for the generator's model, which does as its prompts ask."""

import json
import random
import re

QUESTIONS = {
    "English": "Could you please tell me what the rules of the company are about {}?",
    "German": "Können Sie mir bitte sagen, welche Regeln in der Firma für {} gelten?",
    "Greek": "Μπορείτε να μου πείτε ποιοι είναι οι κανόνες της εταιρείας για {};",
}


def asked_for(call):
    return call.body["response_format"]["json_schema"]["name"]


def slots(call):
    return re.split(r"\nCase \d+\n", call.last_message)[1:]


def question(call, slot):
    """In the language that the call asks for, and unlike any other."""
    language = re.search(r"`expected` in (\w+)", call.last_message)[1]
    return QUESTIONS[language].format(random.getrandbits(40))


def cases_reply(call, write=question, **more):
    written = [
        {"number": n, "input": write(call, slot), "expected": ["A fact."], **more}
        for n, slot in enumerate(slots(call), 1)
    ]
    return json.dumps({"cases": [case for case in written if case["input"]]})


def writing_cases(write):
    return lambda call: cases_reply(call, write) if asked_for(call) == "cases" else writer(call)


def writer(call):
    match asked_for(call):
        case "personas":
            count = int(re.search(r"Describe (\d+) personas", call.last_message)[1])
            first = call.last_message.count("Kind ") + 1
            return json.dumps(
                {
                    "personas": [
                        {"name": f"Kind {n}", "background": "Works here.", "style": "Terse."}
                        for n in range(first, first + count)
                    ]
                }
            )
        case "cases":
            return cases_reply(call)
        case "scenarios":
            return cases_reply(call, goal="You want two things.")
        case "rewrite":
            return json.dumps({"response": f"{call.section('response')} BAD {random.getrandbits(30)}"})
    labels = [{"label": label, "when": f"When it is a {label}."} for label in ("pass", "fail", "invented")]
    return json.dumps(
        {
            "definition": "Whether it is good.",
            "steps": ["Look for the word."],
            "labels": labels,
            "ignore": ["Length."],
        }
    )
