"""The lines of items.jsonl."""

from typing import Any

import orjson

from jurybox.phrases import word_for
from jurybox.records import record_to_json
from jurybox.records.pairs import ORDERS
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED
from jurybox_proto.item_pb2 import Failure, FailureCause, Item, ItemStatus, Vote
from jurybox_proto.record_pb2 import Record


def item_line(item: Item, judges: list[str]) -> bytes:
    return _json_line(_item_row(item, judges))


def _item_row(item: Item, judges: list[str]) -> dict[str, Any]:
    record, votes = item.record, list(item.votes)
    row = {
        "id": record.id,
        "rubric": item.rubric or None,
        "locale": record.locale,
        "label": item.label or None,
        "status": word_for(ItemStatus, item.status),
        "votes": dict.fromkeys(judges) | {vote.judge: vote.label or None for vote in votes},
        "disagreement": item.disagreement,
        "sampled": item.sampled,
        "input": record.input,
        "response": record.response if record.HasField("response") else None,
    }
    details = {
        "response_a": record.response_a,
        "response_b": record.response_b,
        "orders": {
            vote.judge: {order: each.label or None for order, each in zip(ORDERS, vote.orders, strict=True)}
            for vote in votes
            if vote.orders
        },
        "history": record.all_turns and record_to_json(Record(history=record.history)).get("history"),
        "turns": {vote.judge: [turn.label or None for turn in vote.turns] for vote in votes if vote.turns},
        "conversation": record.conversation,
        "tags": list(record.tags),
        "latency_ms": round(record.latency_ms, 1),
        "context_source": item.context_source,
        "retrieval": item.retrieval,
        "claims": _claims(record, votes),
        "human": dict(sorted(item.human.items())),
        "reasons": {vote.judge: vote.reason for vote in votes if vote.reason},
        "unscored": {vote.judge: _failure(vote.failure, vote.raw_reply) for vote in votes if not vote.label},
        "failed_checks": {
            check.name: check.reason for check in item.checks if check.status == CHECK_STATUS_FAILED
        },
        "unscored_checks": {
            check.name: check.reason for check in item.checks if check.status != CHECK_STATUS_FAILED
        },
        "error": item.HasField("failure") and _failure(item.failure, item.failure.raw_reply),
    }
    return row | {name: value for name, value in details.items() if value}


def _claims(record: Record, votes: list[Vote]) -> list[dict[str, Any]]:
    claims: dict[tuple[int, int], dict[str, Any]] = {}
    for vote in votes:
        for ruling in vote.claims:
            found = {"evidence": ruling.evidence, "evidence_not_found": ruling.evidence_not_found}
            given = {"verdict": ruling.verdict} | {name: value for name, value in found.items() if value}
            claims.setdefault((ruling.start, ruling.end), {})[vote.judge] = given
    response = record.response if claims else ""
    return [
        {"start": start, "end": end, "text": response[start:end], "rulings": rulings}
        for (start, end), rulings in sorted(claims.items())
    ]


def _failure(failure: Failure, raw_reply: str) -> dict[str, str]:
    return {
        "cause": word_for(FailureCause, failure.cause),
        "message": failure.message,
        "raw_reply": raw_reply,
    }


def _json_line(row: dict[str, Any]) -> bytes:
    line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
    # Many readers end a line at these too.
    for separator in () if line.isascii() else "\x85\u2028\u2029":
        line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return line
