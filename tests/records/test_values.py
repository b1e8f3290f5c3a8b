import pytest

from jurybox.records import normal_locale, passages, tool_calls
from jurybox_proto.record_pb2 import Passage, ToolCall


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("DE_de ", "de-DE"),
        ("zh-hant-tw", "zh-Hant-TW"),
        ("es-419", "es-419"),
        ("en_US.UTF-8", "en-US"),
        ("iw", "iw"),
    ],
)
def test_a_locale_has_one_spelling(text, tag):
    assert normal_locale(text) == tag


@pytest.mark.parametrize("text", ["", "English", "gr", "de, en", "ελλ", "12", "de-"])
def test_what_is_no_locale_is_refused(text):
    with pytest.raises(ValueError, match="is not a locale tag"):
        normal_locale(text)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (None, []),
        ("a\ud83d", [Passage(text="a\ufffd")]),
        (["a", {"doc_id": 7, "content": "b"}], [Passage(text="a"), Passage(id="7", text="b")]),
        ({"source": "leave.md", "page_content": "a"}, [Passage(id="leave.md", text="a")]),
    ],
)
def test_passages_are_read_in_their_common_shapes(value, expected):
    assert passages(value) == expected


@pytest.mark.parametrize(
    "call",
    [
        {"name": "find", "arguments": {"days": 3}, "result": [1]},
        {"type": "function", "function": {"name": "find", "arguments": '{"days":3}'}, "result": "[1]"},
    ],
)
def test_tool_calls_are_read_in_our_shape_and_openais(call):
    assert tool_calls([call]) == [ToolCall(name="find", arguments='{"days":3}', result="[1]")]


@pytest.mark.parametrize("read", [passages, tool_calls])
@pytest.mark.parametrize(
    "value", [7, [None], [["a"]], [{"body": "a"}], [{"function": "a"}], [10**30]], ids=str
)
def test_other_shapes_are_refused(read, value):
    with pytest.raises(ValueError, match="is not a"):
        read(value)
