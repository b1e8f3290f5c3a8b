"""Messages and errors as JSON, spelt as report.json is."""

import re
from typing import Any

import orjson
from google.protobuf.json_format import MessageToDict, ParseDict, ParseError
from google.protobuf.message import Message

from jurybox.errors import InputError, JuryboxError, refuse_fields
from jurybox.statuses import codes_of, status_of
from jurybox_gateway.conventions.sizes import check_json

# Three levels of protobuf hold one of JSON, and protobuf reads no more than a hundred.
MAX_DEPTH = 30
_ON_THE_WAY = re.compile(r"Failed to parse (\w+) field: ")
_UNKNOWN = re.compile(r'has no field named "(.*)" at', re.DOTALL)


def read_message(kind: Any, text: bytes) -> Any:
    check_json(text)
    try:
        value = orjson.loads(text.strip() or b"{}")
    except orjson.JSONDecodeError as error:
        raise InputError(
            f"The body is not JSON: {error}. Send one object, or an upload's lines as application/jsonl.",
            reason="MALFORMED",
        ) from None
    if not isinstance(value, dict) or _is_too_deep(value):
        raise InputError(f"A message must be an object, nested at most {MAX_DEPTH} deep.", reason="MALFORMED")
    try:
        return ParseDict(value, kind())
    except (ParseError, TypeError, ValueError, OverflowError) as error:
        refuse_fields([_violation(str(error))])


def written(message: Message) -> bytes:
    return _line(
        MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)
    )


def written_error(error: JuryboxError) -> bytes:
    """Google's shape for an HTTP error, with the reason also where a script finds it easily."""
    codes = codes_of(error)
    details = MessageToDict(status_of(error), preserving_proto_field_name=True)["details"]
    said = {"message": str(error)[:10_000], "reason": error.reason, "details": details}
    return _line({"error": {"code": codes.http, "status": codes.grpc.name, **said}})


def _line(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)


def _is_too_deep(value: object) -> bool:
    level: list[Any] = [value]
    for _ in range(MAX_DEPTH):
        members = (each for held in level for each in (held.values() if isinstance(held, dict) else held))
        if not (level := [each for each in members if isinstance(each, dict | list)]):
            return False
    return True


def _violation(complaint: str) -> tuple[str, str]:
    path, problem = _ON_THE_WAY.findall(complaint), _ON_THE_WAY.sub("", complaint)
    if unknown := _UNKNOWN.search(problem):
        return ".".join([*path, unknown[1][:60]]), "there is no such field. The page at /api lists them."
    return ".".join(path), f"{problem[:300].rstrip('.')}."
