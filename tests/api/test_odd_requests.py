"""No request, however odd, is answered with INTERNAL. PostgreSQL is the fussier database, so it is used."""

import json
import math
import random
from contextlib import closing

import grpc
import pytest
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import MessageToDict

from jurybox.api import golden_parts
from jurybox.errors import InputError, JuryboxError
from jurybox.methods import METHODS
from jurybox.suite.file import read_suite
from jurybox.sync_client import SyncClient
from jurybox_proto.golden_pb2 import GoldenEntry
from jurybox_proto.record_pb2 import Record
from jurybox_proto.review_pb2 import Desk, TakeItemRequest
from jurybox_proto.suites_pb2 import SaveSuiteRequest
from tests.api.calling import Json
from tests.support.servers import TOKEN

ODD = {
    FieldDescriptor.TYPE_STRING: ["a\0b", "x" * 5000, "é" * 1900, "%'\n\u202e"],
    FieldDescriptor.TYPE_BYTES: [b"\xff\0"],
    FieldDescriptor.TYPE_INT32: [-1, 2**31 - 1, -(2**31)],
    FieldDescriptor.TYPE_INT64: [-1, 2**63 - 1],
    FieldDescriptor.TYPE_DOUBLE: [math.nan, math.inf, -1, 1e308],
    FieldDescriptor.TYPE_ENUM: [99, -1],
}
# Of each call. Suites have hundreds of fields, and their own tests.
MOST_TRIED = 25


def oddities(descriptor, depth=0):
    """Paths of fields, each with an odd value."""
    for field in descriptor.fields:
        inner = field.message_type
        if inner and depth < 3 and not inner.GetOptions().map_entry:
            yield from (([field, *path], value) for path, value in oddities(inner, depth + 1))
        yield from (([field], value) for value in ODD.get(field.type, ()))


def plausible(message, known):
    """Fills in real ids, so that a request gets past its first look-up."""
    for field in message.DESCRIPTOR.fields:
        kind = field.message_type.name if field.message_type else None
        if kind in known:
            held = getattr(message, field.name)
            (held.add() if field.is_repeated else held).CopyFrom(known[kind])
        elif kind in ("Desk", "ItemName", "GoldenQuery", "RunSpec", "GoldenEntry"):
            held = getattr(message, field.name)
            plausible(held.add() if field.is_repeated else held, known)
        elif field.name in known and not (kind or field.is_repeated):
            setattr(message, field.name, known[field.name])
    return message


def spoilt(message, path, value):
    held = message
    for field in path[:-1]:
        held = getattr(held, field.name)
        held = (held[0] if held else held.add()) if field.is_repeated else held
    getattr(held, path[-1].name).append(value) if path[-1].is_repeated else setattr(
        held, path[-1].name, value
    )
    return message


def test_no_odd_field_of_any_call_is_an_internal_error(team, replicas):
    suite = read_suite(team.save_suite()).suite
    record = Record(input="Odd?", response="Yes.", locale="en", rubric="quality", human={"r": "pass"})
    failures = []
    with SyncClient(replicas.address, TOKEN, retry_seconds=0) as client:
        run = client.run_suite(team.save_suite()).run_id
        kept = client.save_suite(SaveSuiteRequest(suite=suite)).kept
        client.import_golden(golden_parts(suite.name, [GoldenEntry(record=Record(input="One?"))]))
        known = {"Suite": suite, "Record": record, "run_id": run, "id": kept.id, "suite_id": kept.id}
        known |= {"suite": suite.name, "rubric": "quality", "reviewer": "Ana", "label": "pass", "last": True}
        known |= {"approval": 2, "count": 1, "file": "report.json"}
        for method in sorted(METHODS.values(), key=lambda method: method.name.startswith("Delete")):
            every = list(oddities(method.request.DESCRIPTOR))
            for path, value in random.Random(0).sample(every, min(len(every), MOST_TRIED)):
                request = spoilt(plausible(method.request(), known), path, value)
                try:
                    answer = getattr(client, method.python_name)([request] if method.uploads else request)
                    _ = method.streams and next(answer, None)
                except InputError:
                    pass
                except JuryboxError as error:
                    failures.append(
                        (method.name, [field.name for field in path], repr(value)[:20], str(error))
                    )
    assert failures == []


@pytest.mark.parametrize(
    "body",
    [
        b'{"run_id": "\\ud800"}',
        b'{"run_id": "\xff"}',
        b'{"run_id": "a\\u0000"}',
        b'{"run_id": 7}',
        b'{"revision": 1e400}',
        b'{"revision": 99999999999999999999999}',
        b'{"revision": NaN}',
        b'{"revision": {}}',
        b'{"selection": 99}',
        b'{"selection": "EVERYTHING"}',
        b'{"selection": []}',
        b'{"[a.b]": 1}',
        b"[]",
        b"null",
        pytest.param(b"[" * 100_000, id="deep"),
        pytest.param(b'{"a":' * 500 + b"1" + b"}" * 500, id="nested"),
    ],
)
def test_odd_json_is_a_bad_request(http, body):
    assert http.post("/v1/StreamItems", content=body).status_code == 400


def test_json_of_the_wrong_shape_anywhere_in_a_suite_is_never_an_internal_error(team, replicas):
    team.suite["checks"] = [{"kind": "json_schema", "schema": {"type": "object"}}]
    text = json.dumps({"suite": MessageToDict(read_suite(team.save_suite()).suite), "count": 1})
    with closing(Json(replicas)) as http:
        for key in ("suite", "models", "a", "rubrics", "judges", "schema", "type", "name", "count"):
            for value in ("7", '"x"', "[null]", "[[1]]", '{"": null}', "true", "1e300"):
                odd = text.replace(f'"{key}": ', f'"{key}": {value}, "_": ', 1)
                body = json.loads(odd, object_hook=lambda held: {k: v for k, v in held.items() if k != "_"})
                assert http.call("PlanCases", **body).status_code in (200, 400), (key, value)


def test_bytes_that_are_no_message_are_a_bad_request(server):
    with grpc.insecure_channel(server.address) as channel:
        for method in METHODS.values():
            with pytest.raises(grpc.RpcError) as refusal:
                list(
                    channel.unary_stream(method.grpc_path)(
                        b"\x0a\xff", metadata=[("authorization", f"Bearer {TOKEN}")]
                    )
                )
            assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT, method.name


def test_every_wrong_field_is_named_at_once(client):
    with pytest.raises(InputError) as refusal:
        client.take_item(TakeItemRequest(desk=Desk(run_id="a\0", kind=99)))
    assert refusal.value.reason == "INVALID_FIELD"
    assert [each.field for each in refusal.value.violations] == ["desk.run_id", "desk.kind"]
