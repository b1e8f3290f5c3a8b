"""Scoring imported conversations, and adding them to a golden set."""

from collections.abc import Iterable
from itertools import chain, count

from jurybox.api import Api, golden_upload
from jurybox_proto.golden_pb2 import APPROVAL_PENDING, ENTRY_KIND_CASE, Condition, GoldenEntry
from jurybox_proto.record_pb2 import Record
from jurybox_proto.service_pb2 import StreamGoldenRequest
from jurybox_proto.suite_pb2 import Suite

TAG = "production traffic"
# Traffic brings its own cases. A run of it leaves out the suite's, which it has no responses to.
ONLY_TRAFFIC = Condition(name="tag", values=[TAG])


def is_traffic(record: Record) -> bool:
    return TAG in record.tags


def traffic_target(suite: Suite) -> str:
    """The name of the target that holds a suite's traffic, which is never one that the suite calls."""
    names = (f"traffic-{number}" if number > 1 else "traffic" for number in count(1))
    return next(name for name in names if name not in suite.targets or suite.targets[name].recorded)


async def add_to_golden_set(api: Api, suite: str, conversations: Iterable[Record]) -> int:
    """Each becomes a pending case, unless it is there already. Returns how many did."""
    known = {
        entry.record.id
        async for part in api.stream_golden(StreamGoldenRequest(suite=suite, kind=ENTRY_KIND_CASE))
        for entry in part.entries
    }
    new = (entry for entry in map(_entry, conversations) if entry.record.id not in known)
    if (first := next(new, None)) is None:
        return 0
    return (await api.import_golden(golden_upload(suite, chain([first], new)))).change.added


def _entry(record: Record) -> GoldenEntry:
    """The last question with its history. The target has a system prompt of its own."""
    history = (turn for turn in record.history if turn.role != "system")
    case = Record(
        id=f"from-{record.id}",
        input=record.input,
        history=history,
        locale=record.locale,
        tags=["from production"],
    )
    return GoldenEntry(record=case, approval=APPROVAL_PENDING, place=record.place)
