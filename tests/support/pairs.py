"""Pairs, stand-ins that judge them, and what probes cost."""

from tests.support.stand_in import vote

# For each judge that agrees with the labels: ten probes of each kind.
PROBE_CALLS = 20


def shown(call):
    return call.section("response-A"), call.section("response-B")


def better_of(a, b):
    """In these tests a response loses when only it says BAD."""
    return "tie" if ("BAD" in a) == ("BAD" in b) else "b" if "BAD" in a else "a"


def pair_judge(call):
    return vote({"a": "A", "b": "B"}.get(better_of(*shown(call)), "tie"))


def labelled_pairs(count=20, **more):
    texts = [
        (f"one answer {n}{' BAD' * (n % 2)}", f"another {n}{' BAD' * (1 - n % 2)}") for n in range(count)
    ]
    return [
        {
            "input": f"earlier question {n}",
            "response_a": a,
            "response_b": b,
            "locale": "en",
            "rubric": "better",
            "human": {"r1": better_of(a, b)},
            **more,
        }
        for n, (a, b) in enumerate(texts)
    ]
