"""Which stored things are the same. Labels are kept under these keys, so they are part of the format."""

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from orjson import OPT_SORT_KEYS, dumps

from jurybox_core.digest import digest
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Model


def conversation_key(record: Record) -> str:
    turns = (part for turn in record.history for part in (turn.role, _plain(turn.content)))
    return digest(_plain(record.input), *turns)


def item_key(record: Record) -> str:
    """What a label belongs to: the exchange, then the context and the reference, where there are any."""
    calls = (part for call in record.tool_calls for part in (call.name, call.arguments, call.result))
    exchange = digest(conversation_key(record), _plain(record.response), *calls)
    context = digest(*(_plain(passage.text) for passage in record.context))[:12] if record.context else ""
    reference = digest(_plain(record.reference))[:12] if record.reference else ""
    return f"{exchange}.{context}.{reference}"


def as_judged(record: Record) -> Record:
    """Only what a judge or a reviewer may see: no id, label, vote or latency."""
    shown = ("input", "history", "context", "reference", "response", "tool_calls", "locale")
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


def _plain(text: str) -> str:
    """Spreadsheets and editors change line ends and outer spaces, and a reviewer cannot see either."""
    return text.replace("\r\n", "\n").strip()
