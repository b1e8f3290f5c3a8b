"""Playing a scenario against a live target.

Nothing is stored until the conversation ends. So a process that is stopping plays it to its end. One that
is cut off starts again from its first turn in a new session, and no session hears a turn twice.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TYPE_CHECKING

from jurybox.records.conversations import ASSISTANT, USER
from jurybox.suite.conversation_mistakes import most_turns
from jurybox_collector.targets.base import Keep, LiveTarget, SessionLostError
from jurybox_proto.item_pb2 import Failure
from jurybox_proto.record_pb2 import Record, Turn
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.stored_pb2 import Response
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.store.rows import answered
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.work.job import Job

if TYPE_CHECKING:
    from jurybox_collector.simulated_user import SimulatedUser

MOST_SESSIONS = 4


class Player:
    def __init__(
        self,
        callers: Callers,
        run: RunKey,
        spec: RunSpec,
        target: LiveTarget,
        breaks_a_check: Callable[[Record], Awaitable[bool]],
    ) -> None:
        self._callers = callers
        self._run = run
        self._suite = suite = spec.suite
        self._target = target
        self._breaks_a_check = breaks_a_check
        entry = suite.targets[spec.target]
        # Few conversations are open at once, so that sessions do not idle and a crash loses few.
        self._open = asyncio.Semaphore((suite.models[entry.model] if entry.model else entry.http).concurrency)

    async def play(self, job: Job, case: Record, keep: Keep) -> Response:
        async with self._open:
            job.check()
            with job.in_one_piece():
                for _ in range(MOST_SESSIONS):
                    response, lost = await self._play_once(job, case)
                    if not lost:
                        break
            await self._callers.journal.save(keep(response))
        return response

    @cached_property
    def _user(self) -> "SimulatedUser":
        from jurybox_collector.simulated_user import SimulatedUser  # loads the HTTP client

        return SimulatedUser(self._callers, self._run, self._suite)

    async def _play_once(self, job: Job, case: Record) -> tuple[Response, bool]:
        """The conversation, and whether its session was lost."""
        talk, so_far, line = self._target.new_conversation(), Response(all_turns=True), case.input
        for number in range(1, most_turns(case.scenario) + 1):
            if number > 1 and case.scenario.lines:
                line = case.scenario.lines[number - 2]
            elif number > 1:
                answer = await self._user.next_line(job, case, _said(so_far))
                if answer.failure:
                    whose = f"The simulated user ({self._user.name}), not the target, failed at turn {number}"
                    return await self._cut_short(
                        case, so_far, _asking(so_far, ""), whose, answer.failure
                    ), False
                if not answer.value:
                    break
                line = answer.value
            asking, lost = _asking(so_far, line), False
            try:
                reply = await talk(job, _question(case, asking))
            except SessionLostError as error:
                reply, lost = Response(failure=error.failure), True
            if not reply.HasField("text"):
                ended = await self._cut_short(case, so_far, asking, f"Turn {number}", reply.failure)
                return ended, lost and not ended.HasField("text")
            so_far = _with_reply(asking, reply)
        return so_far, False

    async def _cut_short(
        self, case: Record, so_far: Response, asking: Response, where: str, failure: Failure
    ) -> Response:
        """A turn that broke a hard check has failed the case, whatever went wrong after it."""
        so_far.cut_short = True
        if so_far.HasField("text") and await self._breaks_a_check(answered(case, so_far)):
            return so_far
        failure.message = f"{where}: {failure.message}"
        return Response(failure=failure, played=asking.played, all_turns=True)


def _said(so_far: Response) -> list[Turn]:
    if not so_far.HasField("text"):
        return []
    passages = len(so_far.context) if so_far.reports_context else None
    last = Turn(role=ASSISTANT, content=so_far.text, tool_calls=so_far.tool_calls, passages=passages)
    return [*so_far.played, last]


def _asking(so_far: Response, line: str) -> Response:
    return Response(
        played=[*_said(so_far), Turn(role=USER, content=line)],
        context=so_far.context,
        reports_context=so_far.reports_context,
        latency_ms=so_far.latency_ms,
        all_turns=True,
    )


def _question(case: Record, asking: Response) -> Record:
    """With the case's own passages, and not those that the target has reported."""
    return answered(case, Response(played=asking.played))


def _with_reply(asking: Response, reply: Response) -> Response:
    """A conversation has the passages of all its turns, and the latency of its slowest."""
    whole = Response(text=reply.text, tool_calls=reply.tool_calls)
    whole.MergeFrom(asking)
    if reply.reports_context and not asking.reports_context:
        whole.reports_context = True
        for turn in whole.played[1::2]:
            turn.passages = 0
    whole.context.extend([passage for passage in reply.context if passage not in asking.context])
    whole.latency_ms = max(asking.latency_ms, reply.latency_ms)
    return whole
