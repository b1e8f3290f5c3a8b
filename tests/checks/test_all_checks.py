import subprocess
import sys

import pytest
from google.protobuf.json_format import ParseDict
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox_proto.check_pb2 import CHECK_STATUS_PASSED as PASSED
from jurybox_proto.check_pb2 import CHECK_STATUS_UNSCORED as UNSCORED
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks import Checks

EVERY_KIND = [
    {"kind": "link_hosts", "hosts": ["example.com"]},
    {"kind": "link_status", "hosts": ["127.0.0.1:1"]},
    {"kind": "citations"},
    {"kind": "citations", "name": "sources", "form": "(source: {id})"},
    {"kind": "grounded_facts"},
    {"kind": "expected_fields"},
    {"kind": "required_text", "patterns": ["a"], "whole_words": True},
    {"kind": "forbidden_text", "patterns": ["b"]},
    {"kind": "placeholders"},
    {"kind": "length", "max": 9, "unit": "words"},
    {"kind": "json_schema", "schema": {"type": "object"}},
    {"kind": "language"},
]
PIECES = [
    "http://",
    "www.",
    "](",
    "href=",
    "(source: ",
    "{{",
    "```",
    "March ",
    "2026",
    "+49 ",
    " million",
    *"019 \n\0.,-/:@\\[]()<>{}²٣月",
]


async def run_all(response, expected="25 days"):
    checks = Checks([ParseDict(each, Check()) for each in EVERY_KIND], session=None)
    return await checks.run(
        Record(response=response, locale="en", expected={"it": expected}, context=[{"id": "1", "text": "25"}])
    )


async def test_there_is_one_named_outcome_for_each_check_in_order():
    assert [each.name for each in await run_all("")] == [
        each.get("name", each["kind"]) for each in EVERY_KIND
    ]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(*[st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join)] * 2)
async def test_any_text_has_an_outcome_and_all_but_a_pass_have_a_reason(response, expected):
    for outcome in await run_all(response, expected):
        assert bool(outcome.reason) == (outcome.status != PASSED)
        assert "\0" not in outcome.reason


# A quadratic pattern would take hours over these, and so meet the test timeout.
@pytest.mark.parametrize("piece", ["9", "1,", "[", "](", "{{", "a@", "http://", "`", " ", "\u0301\u0316"])
async def test_a_huge_repetitive_response_has_short_reasons(piece):
    assert all(len(outcome.reason) < 1500 for outcome in await run_all(piece * (300_000 // len(piece))))


async def test_a_flood_of_figures_is_unscored(outcome):
    assert (await outcome({"kind": "grounded_facts"}, "1 " * 30_000)).status == UNSCORED


def test_a_library_is_loaded_only_for_the_check_that_needs_it():
    program = """
import sys
from jurybox.suite.checks import Check, check_mistakes
from jurybox_runtime.checks import Checks
check = Check(kind="forbidden_text", patterns=["a"])
list(check_mistakes(check)), Checks([check], None)
print(*{"aiohttp", "babel", "jsonschema", "phonenumbers", "py3langid"} & set(sys.modules), end="")
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == ""
