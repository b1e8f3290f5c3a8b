"""A release's pairs, made from the responses that its two versions have given. Nothing is called."""

from sqlalchemy import Connection

from jurybox.records.conversations import turns_of
from jurybox.records.pairs import in_neutral_order
from jurybox_collector import queries
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED
from jurybox_proto.item_pb2 import FAILURE_CAUSE_MISSING, Failure
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import CheckOutcomes, Response
from jurybox_runtime.store.rows import Row, read_rows
from jurybox_runtime.store.statements import RevisionKey, RunKey, Values


def store_pairs(connection: Connection, key: RevisionKey, versions: list[str], positions: range) -> None:
    baseline, candidate = (read_rows(connection, RunKey(key.project, run), positions) for run in versions)
    queries.add_responses(connection, [_values(key, *rows) for rows in zip(baseline, candidate, strict=True)])


def _values(key: RevisionKey, baseline: Row, candidate: Row) -> Values:
    _, values = queries.response_entry(
        key, candidate.outline.position, candidate.case.record, _pair(baseline, candidate)
    )
    failed = {
        outcome.name: outcome
        for row in (baseline, candidate)
        for outcome in row.checks.outcomes
        if outcome.status == CHECK_STATUS_FAILED
    }
    return {
        **values,
        "stopped": bool(failed),
        "checks": CheckOutcomes(outcomes=failed.values()).SerializeToString(),
    }


def _pair(baseline: Row, candidate: Row) -> Response:
    """The judge sees both versions' passages, in an order that does not tell whose they are."""
    if not (baseline.outline.item and candidate.outline.item):
        message = "One of the two versions has no response for this case."
        return Response(failure=Failure(cause=FAILURE_CAUSE_MISSING, message=message))
    a, b = baseline.record(), candidate.record()
    pair = Response(text=_side(b, candidate), rival=_side(a, baseline))
    if not a.context == b.context == candidate.case.record.context:
        pair.context.extend(in_neutral_order(a.context, b.context))
        pair.reports_context = True
    return pair


def _side(record: Record, row: Row) -> str:
    """Played conversations part ways after their first input, so a side is all that follows it."""
    first, *later = turns_of(record) if row.response and row.response.played else [record]
    exchanges = (f"User: {turn.input}\n\nApplication: {_said_and_done(turn)}" for turn in later)
    return "\n\n".join([_said_and_done(first), *exchanges])


def _said_and_done(side: Record) -> str:
    """Its tool calls are part of a side's text, so that the same words over other deeds are no tie."""
    calls = (
        f"Tool call: {call.name}({call.arguments})" + f"\nResult: {call.result}" * bool(call.result)
        for call in side.tool_calls
    )
    return "\n\n".join(filter(None, [*calls, side.response]))
