"""Which stored things are the same. Labels are kept under these keys, so they are part of the format."""

from collections.abc import Iterable, Iterator

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from orjson import OPT_SORT_KEYS, dumps

from jurybox.records.conversations import ASSISTANT, is_scenario
from jurybox.suite.settled import PAIRWISE
from jurybox_core.digest import digest
from jurybox_core.tuned import SWAPPED
from jurybox_proto.record_pb2 import Record, ToolCall
from jurybox_proto.suite_pb2 import Model, Rubric

# How the keys of pairs begin, so that a key alone says who may label its item.
_PAIR, _IDENTICAL = "pair-", "same-"


def conversation_key(record: Record) -> str:
    turns = (
        part
        for turn in record.history
        for part in (turn.role, _plain(turn.content), *_steps(turn.tool_calls))
    )
    to_play = [message_digest(record.scenario)] if is_scenario(record) else []
    return digest(_plain(record.input), *turns, *to_play)


def item_key(record: Record) -> str:
    """What a label belongs to: the exchange, then the context and the reference, where there are any."""
    calls = _steps(record.tool_calls)
    if record.HasField("response_a"):
        a, b = _plain(record.response_a), _plain(record.response_b)
        both = digest(conversation_key(record), *sorted((a, b)), *calls)
        exchange = (_IDENTICAL if a == b else _PAIR) + both + SWAPPED * (a > b)
    else:
        # A label of the last answer says nothing of the earlier ones.
        whole = ["all turns"] * (record.all_turns and any(turn.role == ASSISTANT for turn in record.history))
        exchange = digest(*whole, conversation_key(record), _plain(record.response), *calls)
    context = digest(*(_plain(passage.text) for passage in record.context))[:12] if record.context else ""
    reference = digest(_plain(record.reference))[:12] if record.reference else ""
    return f"{exchange}.{context}.{reference}"


def is_identical(item: str) -> bool:
    return item.startswith(_IDENTICAL)


def fits(item: str, rubric: Rubric) -> bool:
    """Pairs go with pairwise rubrics, and single responses with the others."""
    return item.startswith((_PAIR, _IDENTICAL)) == (rubric.mode == PAIRWISE)


def takes_labels(item: str, rubric: Rubric) -> bool:
    return fits(item, rubric) and not is_identical(item)


def as_judged(record: Record) -> Record:
    """Only what a judge or a reviewer may see: no id, label, vote or latency."""
    said = ("response_a", "response_b") if record.HasField("response_a") else ("response",)
    shown = ("input", "history", "context", "reference", *said, "tool_calls", "locale", "all_turns")
    return Record(**{name: getattr(record, name) for name in shown})


def keys_that_apply(key: str) -> list[str]:
    """The keys of labels that apply to an item, the closest first.

    A label that was given against another context or reference does not apply. One from a file that
    leaves them out does.
    """
    exchange, context, reference = key.split(".")
    return list(dict.fromkeys([key, f"{exchange}.{context}.", f"{exchange}..{reference}", f"{exchange}.."]))


def message_digest(*messages: Message) -> str:
    """A hash that no change in protobuf's own serialisation can move."""
    return digest(*(dumps(MessageToDict(message), option=OPT_SORT_KEYS) for message in messages))


def model_key(model: Model) -> str:
    return digest(model.base_url, model.model)


def _steps(calls: Iterable[ToolCall]) -> Iterator[str]:
    return (part for call in calls for part in (call.name, call.arguments, call.result))


def _plain(text: str) -> str:
    """Spreadsheets and editors change line ends and outer spaces, and a reviewer cannot see either."""
    return text.replace("\r\n", "\n").strip()
