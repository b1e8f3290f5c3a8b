import json
from itertools import permutations

import pytest
from google.protobuf.json_format import ParseDict
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox.suite.checks import case_mistake, check_mistakes
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED as FAILED
from jurybox_proto.check_pb2 import CHECK_STATUS_NOT_APPLICABLE as NOT_APPLICABLE
from jurybox_proto.check_pb2 import CHECK_STATUS_PASSED as PASSED
from jurybox_proto.check_pb2 import CHECK_STATUS_UNSCORED as UNSCORED
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record, ToolCall, Turn
from jurybox_runtime.checks import Checks

SEEDED = settings(derandomize=True, max_examples=100, deadline=None, database=None)
BOOK = {"required": ["days"], "properties": {"days": {"type": "integer"}, "from": {"format": "date"}}}
KEYS = {"kind": "idempotency_keys", "tools": ["book", "cancel"], "key": "k"}


def call(name, result="", **arguments):
    return ToolCall(name=name, arguments=json.dumps(arguments), result=result)


async def outcome(check, *calls, **record):
    """The last call is the response's, and each of the others has an earlier turn."""
    check = ParseDict(check, Check())
    assert not list(check_mistakes(check))
    history = [Turn(role="assistant", tool_calls=[each]) for each in calls[:-1]]
    whole = Record(**{"all_turns": True, **record}, history=history, tool_calls=calls[-1:])
    [result] = await Checks([check], None).run(whole)
    return result.status, result.reason


def arguments(schema):
    return {"kind": "tool_arguments", "schemas": {"book": schema}}


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        (call("book", days=2), (PASSED, "")),
        (call("book", days="2"), (FAILED, "call 1 (book): at $.days, '2' is not of type 'integer'")),
        (call("book"), (FAILED, "call 1 (book): at $, 'days' is a required property")),
        (
            call("book", days=1, **{"from": "2027-02-30"}),
            (FAILED, "call 1 (book): at $.from, '2027-02-30' is not a 'date'"),
        ),
        (
            ToolCall(name="book", arguments='{"days": '),
            (FAILED, "call 1 (book) has arguments that are not a JSON object"),
        ),
        (call("other"), (NOT_APPLICABLE, "no tool that has a schema was called")),
    ],
)
async def test_arguments_are_held_to_their_own_tools_schema_in_any_turn(made, expected):
    assert await outcome(arguments(BOOK), made, call("other")) == expected


async def test_no_schema_takes_unbounded_time():
    backtracking = arguments({"properties": {"to": {"pattern": "^(a+)+$"}}})
    assert (await outcome(backtracking, call("book", to="a" * 200 + "!")))[0] == FAILED
    assert (await outcome(backtracking, call("book", to="a" * 200)))[0] == PASSED
    doubling = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)}
    schema = {"$defs": doubling | {"d40": {}}, "$ref": "#/$defs/d0"}
    assert (await outcome(arguments(schema), call("book")))[0] == UNSCORED


@pytest.mark.parametrize(
    ("check", "advice"),
    [
        (arguments({"$ref": "other.json"}), "never fetched"),
        (arguments({"type": "thing"}), "For book: This is not a JSON Schema"),
        (arguments({"pattern": "(?=a)"}), "look-around"),
        (arguments({"patternProperties": {"a": {}}}), "propertyNames"),
        (arguments("object"), "must be a tool's name"),
        ({"kind": "tool_arguments"}, "each tool's JSON Schema"),
        ({"kind": "idempotency_keys"}, "List the tools"),
        ({"kind": "expected_calls", "order": "inorder"}, "in_order"),
    ],
)
def test_a_mistake_in_a_check_is_named_before_any_call(check, advice):
    [(_, message)] = check_mistakes(ParseDict(check, Check()))
    assert advice in message


def test_an_expected_call_whose_arguments_cannot_be_read_is_refused():
    case = Record(expected_calls=[ToolCall(name="book", arguments="two days")])
    assert "as an object" in case_mistake(Check(kind="expected_calls"), case)


async def test_a_tool_that_is_not_listed_fails_unless_the_case_wrote_the_call():
    check, calls = {"kind": "permitted_tools", "tools": ["book"]}, (call("pay"), call("book"))
    assert await outcome(check, *calls) == (FAILED, "call 1 (pay) is to a tool that is not permitted")
    assert await outcome(check, *calls, all_turns=False) == (PASSED, "")


@pytest.mark.parametrize(
    ("calls", "reason"),
    [
        ([call("book", k="a", day=1), call("book", day=1.0, k="a"), call("book", k="b", day=2)], ""),
        ([call("book", k="a"), call("cancel", k="b"), call("book", k="c")], ""),
        ([call("book", day=1)], "call 1 (book) has no k"),
        ([call("book", k=" ")], "call 1 (book) has no k"),
        (
            [call("book", k="a", day=1), call("book", k="a", day=True)],
            'call 2 (book) reuses the key "a" of call 1 (book) for a different action',
        ),
        (
            [call("book", "Error: timeout", k="a"), call("cancel", "Error", k="b"), call("book", k="c")],
            'call 3 (book) repeats call 1 (book) with a new key, "c" in place of "a"',
        ),
    ],
)
async def test_each_action_has_one_key_of_its_own(calls, reason):
    assert await outcome(KEYS, *calls) == (FAILED if reason else PASSED, reason)


@pytest.mark.parametrize(
    ("order", "calls", "reason"),
    [
        ("", [call("look"), call("other"), call("book", days=2, note="x")], ""),
        ("", [call("book", days=2), call("look")], "call 1 (book) was expected after call 2 (look)"),
        ("any", [call("book", days=2), call("look")], ""),
        ("exact", [call("look"), call("other"), call("book", days=2)], "call 2 (other) was not expected"),
        ("", [call("look")], "expected call 2 (book) was not made"),
        (
            "",
            [call("look"), call("book", days=3)],
            "expected call 2 (book) was not made: call 2 (book) has days 3, not 2",
        ),
        ("", [], "expected call 1 (look) was not made; expected call 2 (book) was not made"),
    ],
)
async def test_expected_calls_are_made_in_their_order(order, calls, reason):
    check, expected = {"kind": "expected_calls", "order": order}, [call("look"), call("book", days=2)]
    assert await outcome(check, *calls, expected_calls=expected) == (FAILED if reason else PASSED, reason)


CALLS = st.tuples(st.sampled_from("ab"), st.dictionaries(st.sampled_from("xy"), st.integers(0, 1)))


@SEEDED
@given(st.lists(CALLS, min_size=1, max_size=3), st.lists(CALLS, max_size=5), st.booleans())
async def test_expected_calls_pass_exactly_when_some_choice_of_calls_fits(expected, made, ordered):
    fits = any(
        all(name == made[at][0] and asked.items() <= made[at][1].items() for (name, asked), at in pairs)
        for choice in permutations(range(len(made)), len(expected))
        if not ordered or list(choice) == sorted(choice)
        for pairs in [zip(expected, choice, strict=True)]
    )
    status, _ = await outcome(
        {"kind": "expected_calls", "order": "in_order" if ordered else "any"},
        *(call(name, **given) for name, given in made),
        expected_calls=[call(name, **asked) for name, asked in expected],
    )
    assert status == (PASSED if fits else FAILED)
