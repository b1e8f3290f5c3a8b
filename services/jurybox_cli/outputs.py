"""The files that --out holds."""

import os
from pathlib import Path
from typing import Any

import orjson
from google.protobuf.json_format import MessageToDict

from jurybox.api import Api
from jurybox.errors import InputError
from jurybox.phrases import word_for
from jurybox_gateway.pages.report import ReportPage
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED
from jurybox_proto.item_pb2 import Failure, FailureCause, Item, ItemStatus
from jurybox_proto.report_pb2 import Report
from jurybox_proto.service_pb2 import StreamItemsRequest


def check_writable(out: Path) -> None:
    """Before the run, and without making the folder: a refused command leaves nothing behind."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Cannot write to --out {out}: {nearest} is not a folder that you may write to.")


async def write_outputs(api: Api, report: Report, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    page = ReportPage(report)
    judges = {rubric.name: sorted(card.name for card in rubric.judges) for rubric in report.rubrics}
    draft = out / ".items.jsonl.partial"
    with draft.open("wb") as file:
        async for part in api.stream_items(
            StreamItemsRequest(run_id=report.run_id, revision=report.revision)
        ):
            for item in part.items:
                page.add(item)
                file.write(_json_line(_item_row(item, judges.get(item.rubric, []))))
    draft.replace(out / "items.jsonl")
    page.write(out / "report.html")
    as_json = MessageToDict(
        report, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )
    draft.write_bytes(
        orjson.dumps(as_json, option=orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE)
    )
    draft.replace(out / "report.json")


def _item_row(item: Item, judges: list[str]) -> dict[str, Any]:
    record = item.record
    row = {
        "id": record.id,
        "rubric": item.rubric or None,
        "locale": record.locale,
        "label": item.label or None,
        "status": word_for(ItemStatus, item.status),
        "votes": dict.fromkeys(judges) | {vote.judge: vote.label or None for vote in item.votes},
        "disagreement": item.disagreement,
        "sampled": item.sampled,
        "input": record.input,
        "response": record.response if record.HasField("response") else None,
    }
    details = {
        "tags": list(record.tags),
        "latency_ms": round(record.latency_ms, 1),
        "context_source": item.context_source,
        "claims": _claims(item),
        "human": dict(sorted(item.human.items())),
        "reasons": {vote.judge: vote.reason for vote in item.votes if vote.reason},
        "unscored": {
            vote.judge: _failure(vote.failure, vote.raw_reply) for vote in item.votes if not vote.label
        },
        "failed_checks": {
            check.name: check.reason for check in item.checks if check.status == CHECK_STATUS_FAILED
        },
        "unscored_checks": {
            check.name: check.reason for check in item.checks if check.status != CHECK_STATUS_FAILED
        },
        "error": item.HasField("failure") and _failure(item.failure, item.failure.raw_reply),
    }
    return row | {name: value for name, value in details.items() if value}


def _claims(item: Item) -> list[dict[str, Any]]:
    claims: dict[tuple[int, int], dict[str, Any]] = {}
    for vote in item.votes:
        for ruling in vote.claims:
            found = {"evidence": ruling.evidence, "evidence_not_found": ruling.evidence_not_found}
            given = {"verdict": ruling.verdict} | {name: value for name, value in found.items() if value}
            claims.setdefault((ruling.start, ruling.end), {})[vote.judge] = given
    response = item.record.response if claims else ""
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
