"""What a reviewer is asked to label, where it is more than one response."""

from jurybox.suite.settled import EACH_TURN, WHOLE_CONVERSATION
from jurybox_proto.record_pb2 import Record


def task_for(scope: str, record: Record) -> str:
    """Empty where only the last response is labelled."""
    if scope == WHOLE_CONVERSATION and record.history:
        return "Label the conversation as a whole."
    if scope == EACH_TURN and record.history and record.all_turns:
        return "Label the worst of the application’s turns. Judge each by what came before it."
    return ""
