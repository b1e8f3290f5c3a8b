import json

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from google.protobuf.json_format import ParseDict

from jurybox.suite.checks import check_mistakes
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED as FAILED
from jurybox_proto.check_pb2 import CHECK_STATUS_PASSED as PASSED
from jurybox_proto.check_pb2 import CHECK_STATUS_UNSCORED as UNSCORED
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks import Checks

SCHEMA = {
    "kind": "json_schema",
    "schema": {
        "type": "object",
        "required": ["days"],
        "$defs": {"count": {"type": "integer", "maximum": 30}},
        "properties": {"days": {"$ref": "#/$defs/count"}, "tags": {"uniqueItems": True}},
    },
}


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (' {"days": 25, "tags": [1, true, [1], {"a": 1}]}\n', ""),
        ('{"days": 31}', "at $.days, 31 is greater than the maximum of 30"),
        ("{}", "at $, 'days' is a required property"),
        ('{"days": 1, "tags": [{"a": 1}, {"a": 1.0}]}', "at $.tags, the items are not unique"),
        ('{"days": NaN}', "the response is not JSON: NaN is not a JSON value"),
        ("Sure!", "the response is not JSON: Expecting value: line 1 column 1 (char 0)"),
        ('```json\n{"days": 25}\n```', "the response is a Markdown code block, not bare JSON"),
    ],
)
async def test_a_mismatch_is_named_with_its_place(outcome, response, reason):
    result = await outcome(SCHEMA, response)
    assert (result.status, result.reason) == (FAILED if reason else PASSED, reason)


async def test_json_too_deep_to_read_is_unscored(outcome):
    assert (await outcome(SCHEMA, "[" * 200_000 + "]" * 200_000)).status == UNSCORED


@pytest.mark.parametrize("draft", [{}, {"$schema": "http://json-schema.org/draft-07/schema#"}])
async def test_a_long_array_of_objects_is_checked_for_repeats(outcome, draft):
    check = {"kind": "json_schema", "schema": {"uniqueItems": True, **draft}}
    assert (await outcome(check, json.dumps([{"a": number} for number in range(50_000)]))).status == PASSED


async def test_a_remote_reference_is_refused_and_never_fetched():
    requests = []

    async def answer(request):
        requests.append(request)
        return web.json_response({})

    async with RawTestServer(answer) as server:
        check = ParseDict({"kind": "json_schema", "schema": {"$ref": str(server.make_url("/s"))}}, Check())
        [(key, message)] = check_mistakes(check)
        # Large enough to be checked in a thread, which leaves the server free to notice a request.
        [result] = await Checks([check], session=None).run(Record(response="{}" + " " * 200_000))
    assert (key, result.status, requests) == ("schema", UNSCORED, [])
    assert "never fetched" in message
