"""Each action has a key of its own, which a repeat of it uses again."""

from collections.abc import Hashable, Iterator

from jurybox_core.actions import is_error
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.rule import Rule, not_applicable, outcome_of
from jurybox_runtime.checks.tool_calls import UNREADABLE, Step, arguments_of, hashable, shown, steps_of


def build(check: Check) -> Rule:
    tools, name = set(check.tools), check.key or "idempotency_key"

    def rule(record: Record) -> CheckOutcome:
        steps = [step for step in steps_of(record) if step.call.name in tools]
        if not any(step.own for step in steps):
            return not_applicable("no tool that needs a key was called")
        return outcome_of(f"{step} {problem}" for step, problem in _problems(steps, name) if step.own)

    return rule


def _problems(steps: list[Step], name: str) -> Iterator[tuple[Step, str]]:
    by_key: dict[str, tuple[Step, Hashable]] = {}
    by_action: dict[tuple[str, Hashable], tuple[Step, str]] = {}
    latest_tool = ""
    for step in steps:
        if (arguments := arguments_of(step.call)) is None:
            yield step, UNREADABLE
            continue
        given = arguments.pop(name, None)
        if type(given) not in (str, int) or not str(given).strip():
            yield step, f"has no {name}"
            continue
        key, action = shown(given), (step.call.name, hashable(arguments))
        if step.call.name != latest_tool and not is_error(step.call.result):
            # Booking again after a cancellation is a new action, and no repeat.
            by_action = {each: first for each, first in by_action.items() if each[0] == step.call.name}
            latest_tool = step.call.name
        first, its_action = by_key.setdefault(key, (step, action))
        if its_action != action:
            yield step, f"reuses the key {key} of {first} for a different action"
        first, its_key = by_action.setdefault(action, (step, key))
        if its_key != key:
            yield step, f"repeats {first} with a new key, {key} in place of {its_key}"
