"""Scoring imported conversations, and adding them to a golden set."""

from collections.abc import Iterable
from itertools import chain, count

from jurybox.api import Api, golden_upload
from jurybox.records.conversations import USER
from jurybox.suite.conversation_mistakes import MAX_TURNS, drops_history
from jurybox_proto.golden_pb2 import APPROVAL_PENDING, ENTRY_KIND_CASE, Condition, GoldenEntry
from jurybox_proto.record_pb2 import Record, Scenario
from jurybox_proto.service_pb2 import StreamGoldenRequest
from jurybox_proto.suite_pb2 import Suite

TAG = "production traffic"
CASE_TAG = "from production"
# The first record of an import says here what was skipped, so that any report on it can.
SKIPPED = "import_skipped"
# Traffic brings its own cases. A run of it leaves out the suite's, which it has no responses to.
ONLY_TRAFFIC = Condition(name="tag", values=[TAG])


def is_traffic(record: Record) -> bool:
    return TAG in record.tags


def traffic_target(suite: Suite) -> str:
    """The name of the target that holds a suite's traffic, which is never one that the suite calls."""
    names = (f"traffic-{number}" if number > 1 else "traffic" for number in count(1))
    return next(name for name in names if name not in suite.targets or suite.targets[name].recorded)


async def add_to_golden_set(api: Api, suite: Suite, conversations: Iterable[Record]) -> int:
    """Each becomes a pending case, unless it is there already. Returns how many did."""
    known = {
        entry.record.id
        async for part in api.stream_golden(StreamGoldenRequest(suite=suite.name, kind=ENTRY_KIND_CASE))
        for entry in part.entries
    }
    new = (
        GoldenEntry(record=case, approval=APPROVAL_PENDING, place=record.place)
        for record in conversations
        if (case := as_case(record, suite)).id not in known
    )
    if (first := next(new, None)) is None:
        return 0
    return (await api.import_golden(golden_upload(suite.name, chain([first], new)))).change.added


def as_case(record: Record, suite: Suite) -> Record:
    """Traffic as a case for the suite's targets, which have system prompts of their own. Others stay as is.

    It is the last question with its history. A target that takes no history is told the user's lines in turn.
    """
    if not is_traffic(record):
        return record
    history = [turn for turn in record.history if turn.role != "system"]
    tags = [CASE_TAG if tag == TAG else tag for tag in record.tags]
    case = Record(id=f"from-{record.id}", reference=record.reference, locale=record.locale, tags=tags)
    if not any(drops_history(target.http) for target in suite.targets.values()):
        case.MergeFrom(Record(input=record.input, history=history))
        return case
    first, *lines = [*(turn.content for turn in history if turn.role == USER), record.input][:MAX_TURNS]
    case.MergeFrom(Record(input=first, scenario=Scenario(lines=lines) if lines else None))
    return case
