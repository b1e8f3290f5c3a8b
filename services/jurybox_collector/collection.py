"""Collecting and checking one revision's responses."""

from dataclasses import dataclass, field
from functools import partial

from jurybox.records.conversations import is_scenario, turns_of
from jurybox_collector import queries
from jurybox_collector.pairing import store_pairs
from jurybox_collector.playing import Player
from jurybox_collector.screening import Screen
from jurybox_collector.targets.base import Keep, LiveTarget, Target
from jurybox_collector.targets.recorded import RecordedTarget
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED, CHECK_STATUS_UNSCORED
from jurybox_proto.record_pb2 import Passage, Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.service_pb2 import ProbeTargetResponse
from jurybox_proto.stored_pb2 import Case, CheckOutcomes, Response
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.calls.spend import Spender
from jurybox_runtime.store.content import item_key, message_digest
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.knowledge import passages_for
from jurybox_runtime.store.labelled import outside_items
from jurybox_runtime.store.rows import Row, answered
from jurybox_runtime.store.statements import RevisionKey, Values
from jurybox_runtime.telemetry.calls import case_position
from jurybox_runtime.turn_checks import TurnChecks
from jurybox_runtime.work.job import Job, finish_all

PROBE_REPLY_CHARACTERS = 200_000


@dataclass
class _Changes:
    """What a batch adds to its saved responses. It costs no call, so it is committed together."""

    contexts: list[Values] = field(default_factory=list)
    checks: list[Values] = field(default_factory=list)


class Collection:
    def __init__(self, database: Database, callers: Callers, key: RevisionKey, spec: RunSpec) -> None:
        self._database = database
        self._key = key
        self._knowledge = spec.knowledge
        self._pairs_of = list(spec.pairs_of)
        live = _live_target(callers, key, spec)
        self._target: Target = live or RecordedTarget(callers.journal)
        self._player = live and Player(callers, key.of_run, spec, live, self._breaks_a_check)
        checks = spec.suite.checks
        self._checks = TurnChecks(checks, lambda: callers.http.session())
        self._screen = Screen(checks, lambda: callers.http.session())
        self._checks_digest = message_digest(*checks) if checks else queries.UNCHECKED

    async def collect(self, job: Job) -> None:
        positions = range(job.task.collect.start, job.task.collect.end)
        if self._pairs_of:
            await self._database.write(store_pairs, self._key, self._pairs_of, positions)
            return
        batch = await self._database.read(queries.read_batch, self._key.of_run, positions)
        changes = _Changes()
        try:
            await finish_all(self._collect_one(job, changes, *entry) for entry in batch)
        finally:
            if changes.contexts or changes.checks:
                await self._database.write(
                    queries.update_responses, self._key, changes.contexts, changes.checks
                )

    async def screen(self, job: Job) -> None:
        numbers = range(job.task.screen.start, job.task.screen.end)
        records = await outside_items(self._database, self._key, self._knowledge, numbers)
        job.outcome.stopped_slots.extend(await self._screen.stopped(records))

    async def probe(self, job: Job, case: Record) -> ProbeTargetResponse:
        exchange = await self._target.respond(job, Case(record=case), lambda _: [])
        exchange.response.cut_short = is_scenario(case)  # only its first turn is asked
        record = answered(case, exchange.response)
        probe = ProbeTargetResponse(raw_reply=exchange.raw_reply[:PROBE_REPLY_CHARACTERS], record=record)
        if exchange.response.HasField("text"):
            probe.checks.extend(await self._checks.run(record))
        else:
            probe.failure.CopyFrom(exchange.response.failure)
        return probe

    async def _collect_one(
        self, job: Job, changes: _Changes, row: Row, asked_in: int, checks_digest: str
    ) -> None:
        position, response = row.outline.position, row.response
        case_position.set(position)
        # An answer is kept for the whole run. A failure is asked again once in each revision.
        # So is a conversation that was kept only for breaking checks that have since changed.
        unfinished = response and response.cut_short and checks_digest != self._checks_digest
        if response is None or (
            (unfinished or not response.HasField("text")) and asked_in < self._key.revision
        ):
            entry = partial(queries.response_entry, self._key, position, row.case.record)
            response = await self._respond(job, row.case, lambda response: [entry(response)])
            checks_digest = queries.UNCHECKED
        job.done += 1
        if not response.HasField("text"):
            return
        if response.knowledge != self._knowledge and not (
            response.reports_context or row.case.record.context
        ):
            before = item_key(answered(row.case.record, response))
            response = await self._with_passages(row.case.record, response)
            changes.contexts.append(queries.context_values(position, before, row.case.record, response))
            checks_digest = queries.CHECK_AGAIN
        if checks_digest != self._checks_digest:
            record = answered(row.case.record, response)
            outcomes = await self._checks.run(record)
            statuses = {outcome.status for outcome in outcomes}
            digest = queries.CHECK_AGAIN if CHECK_STATUS_UNSCORED in statuses else self._checks_digest
            stopped = CHECK_STATUS_FAILED in statuses
            changes.checks.append(
                queries.checks_values(
                    position, item_key(record), digest, stopped, CheckOutcomes(outcomes=outcomes)
                )
            )

    async def _respond(self, job: Job, case: Case, keep: Keep) -> Response:
        if self._player and is_scenario(case.record):
            return await self._player.play(job, case.record, keep)
        return (await self._target.respond(job, case, keep)).response

    async def _breaks_a_check(self, record: Record) -> bool:
        if self._knowledge and not record.context:
            record.context.extend(await self._passages_for(record))
        return any(outcome.status == CHECK_STATUS_FAILED for outcome in await self._checks.run(record))

    async def _passages_for(self, record: Record) -> list[Passage]:
        found: list[Passage] = []
        for turn in turns_of(record):
            passages = await passages_for(self._database, self._key.project, self._knowledge, turn)
            found += [passage for passage in passages if passage not in found]
        return found

    async def _with_passages(self, case: Record, response: Response) -> Response:
        """The response with passages of this revision's knowledge base, in place of any earlier one's."""
        grounded = Response()
        grounded.CopyFrom(response)
        grounded.knowledge = self._knowledge
        del grounded.context[:]
        if self._knowledge:
            grounded.context.extend(await self._passages_for(answered(case, response)))
        return grounded


def _live_target(callers: Callers, key: RevisionKey, spec: RunSpec) -> LiveTarget | None:
    """The modules that call out are slow to load, so only the one that is needed is."""
    target = spec.suite.targets.get(spec.target)
    if target is None or target.recorded or spec.pairs_of:
        return None
    if target.HasField("http"):
        from jurybox_collector.targets.http import HttpTarget

        return HttpTarget(callers, key.project, spec.target, target, first_try=key.revision == 1)
    from jurybox_collector.targets.model import ModelTarget
    from jurybox_runtime.calls.model import Account

    client = callers.model(key.project, target.model, spec.suite.models[target.model])
    account = Account(Spender(key.of_run, "target", spec.target), callers.budget(key.of_run, spec.suite))
    return ModelTarget(client, account, target.system)
