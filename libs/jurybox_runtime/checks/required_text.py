"""Every pattern is in the response."""

from jurybox_proto.check_pb2 import Check
from jurybox_runtime.checks.literal_patterns import LiteralPatterns
from jurybox_runtime.checks.rule import Rule, outcome_of


def build(check: Check) -> Rule:
    patterns = LiteralPatterns(check)
    return lambda record: outcome_of(
        f'the required text "{text}" is missing'
        for text, found in patterns.search(record.response)
        if not found
    )
