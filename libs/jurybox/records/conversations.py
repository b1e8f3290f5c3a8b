"""Records that hold a conversation: one to be played, or one whose every turn is under test."""

from jurybox.records.pairs import is_pair
from jurybox_proto.record_pb2 import Record, ToolCall, Turn

USER, ASSISTANT = "user", "assistant"


def is_scenario(record: Record) -> bool:
    """Whether it is still to be played."""
    return record.HasField("scenario") and not (
        record.all_turns or record.HasField("response") or is_pair(record)
    )


def opening(record: Record) -> str:
    """What the user said first."""
    return next((turn.content for turn in record.history if turn.role == USER), record.input)


def turns_of(record: Record) -> list[Record]:
    """A record for each answer under test, which holds only what came before that answer.

    The last is the record itself. The reference and the expected values and calls are only the last's.
    """
    if not record.all_turns:
        return [record]
    answers = (at for at, turn in enumerate(record.history) if turn.role == ASSISTANT)
    return [*(_up_to(record, at) for at in answers), record]


def own_calls(record: Record) -> list[ToolCall]:
    """The calls of every turn under test, in order."""
    earlier = record.history if record.all_turns else ()
    return [*(call for turn in earlier for call in turn.tool_calls), *record.tool_calls]


def _up_to(record: Record, at: int) -> Record:
    answer, before = record.history[at], record.history[:at]
    asked = before.pop() if before and before[-1].role == USER else Turn()
    return Record(
        id=record.id,
        input=asked.content,
        history=before,
        context=record.context[: answer.passages] if answer.HasField("passages") else record.context,
        locale=record.locale,
        response=answer.content,
        tool_calls=answer.tool_calls,
        all_turns=True,
    )
