"""Records that hold two responses."""

from collections.abc import Iterable

from jurybox_core.orders import other_side
from jurybox_proto.record_pb2 import Passage, Record

ORDERS = ("ab", "ba")


def is_pair(record: Record) -> bool:
    return record.HasField("response_a") or record.HasField("response_b")


def with_responses(record: Record, *responses: str) -> Record:
    """A copy that holds one response, or a pair."""
    copy = Record()
    copy.CopyFrom(record)
    for name in ("response", "response_a", "response_b"):
        copy.ClearField(name)
    if len(responses) == 1:
        (copy.response,) = responses
    else:
        copy.response_a, copy.response_b = responses
    return copy


def responses_of(record: Record) -> list[str]:
    return [record.response_a, record.response_b] if is_pair(record) else [record.response]


def sides_of(record: Record) -> list[Record]:
    """A record for each of its responses."""
    return [with_responses(record, response) for response in responses_of(record)]


def turned_round(pair: Record) -> Record:
    """A copy with the sides swapped, and the reviewers' labels with them."""
    turned = with_responses(pair, pair.response_b, pair.response_a)
    turned.human.update({reviewer: other_side(label) for reviewer, label in pair.human.items()})
    turned.adjudicated = other_side(pair.adjudicated)
    return turned


def in_neutral_order(*sides: Iterable[Passage]) -> list[Passage]:
    """All the sides' passages, each once, in an order that says nothing of who had it."""
    passages = {(passage.id, passage.text) for side in sides for passage in side}
    return [Passage(id=name, text=text) for name, text in sorted(passages)]
