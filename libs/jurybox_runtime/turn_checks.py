"""Hard checks over every turn under test. An outcome is that of the worst turn, and names it."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from jurybox.records.conversations import turns_of
from jurybox.records.pairs import with_responses
from jurybox.suite.checks import ON_TOOL_CALLS
from jurybox_proto import check_pb2
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks import Checks

if TYPE_CHECKING:
    import aiohttp

MOST_TURNS_NAMED = 5
# What a case expects may come in any turn, and calls are checked against those of other turns.
_OF_THE_WHOLE = (*ON_TOOL_CALLS, "expected_fields")
_FINDINGS = (check_pb2.CHECK_STATUS_FAILED, check_pb2.CHECK_STATUS_UNSCORED)
_WORST_FIRST = (*_FINDINGS, check_pb2.CHECK_STATUS_PASSED, check_pb2.CHECK_STATUS_NOT_APPLICABLE)
_NAMED = re.compile(r"^Turn (\d{1,6}): ", re.MULTILINE)


class TurnChecks:
    def __init__(self, checks: Sequence[Check], session: "Callable[[], aiohttp.ClientSession]") -> None:
        self._once = [check.kind in _OF_THE_WHOLE for check in checks]
        self._of_the_whole = Checks([check for check in checks if check.kind in _OF_THE_WHOLE], session)
        self._of_a_turn = Checks([check for check in checks if check.kind not in _OF_THE_WHOLE], session)

    async def run(self, record: Record) -> list[CheckOutcome]:
        """One outcome for each check, in order."""
        turns = turns_of(record)
        all_said = (
            with_responses(record, "\n\n".join(turn.response for turn in turns)) if turns[1:] else record
        )
        whole = iter(await self._of_the_whole.run(all_said))
        by_turn = zip(*[await self._of_a_turn.run(turn) for turn in turns], strict=True)
        return [next(whole) if once else _worst(next(by_turn)) for once in self._once]


def turns_named(reason: str) -> list[int]:
    return [int(number) for number in _NAMED.findall(reason)]


def without_turns(reason: str) -> str:
    return _NAMED.sub("", reason)


def _worst(turns: Sequence[CheckOutcome]) -> CheckOutcome:
    worst = min(turns, key=lambda turn: _WORST_FIRST.index(turn.status))
    if turns[1:] and worst.status in _FINDINGS:
        found = [f"Turn {n}: {turn.reason}" for n, turn in enumerate(turns, 1) if turn.status == worst.status]
        worst.reason = "\n".join(found[:MOST_TURNS_NAMED] + ["and more"] * (len(found) > MOST_TURNS_NAMED))
    return worst
