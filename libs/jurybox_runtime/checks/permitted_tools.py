"""Only the listed tools are called."""

from jurybox_proto.check_pb2 import Check
from jurybox_runtime.checks.rule import Rule, outcome_of
from jurybox_runtime.checks.tool_calls import own_steps


def build(check: Check) -> Rule:
    permitted = set(check.tools)
    return lambda record: outcome_of(
        f"{step} is to a tool that is not permitted"
        for step in own_steps(record)
        if step.call.name not in permitted
    )
