import json
from itertools import chain

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jurybox.errors import InputError
from jurybox.traffic import Tally, read_traffic
from jurybox.traffic.tally import Skip
from tests.agents.logs import FORMS, MESSAGES, content, document, pairs, span

SEEDED = settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
BOOKED = ("assistant", "Booked, L-7.", [("book", '{"days":2}', "L-7")])
WHOLE = [
    ("system", "Be brief.", []),
    ("user", "Book two days", []),
    BOOKED,
    ("user", "Thanks", []),
    ("assistant", "Enjoy!", []),
]


@pytest.fixture
def read(tmp_path):
    def read_rows(rows, locales=(), **options):
        path, tally = tmp_path / "log.jsonl", Tally(**options)
        path.write_text(rows if isinstance(rows, str) else "".join(json.dumps(row) + "\n" for row in rows))
        return list(read_traffic([path], tally, locales)), tally

    return read_rows


def turns(record):
    def steps(calls):
        return [(call.name, call.arguments, call.result) for call in calls]

    earlier = [(turn.role, turn.content, steps(turn.tool_calls)) for turn in record.history]
    return [*earlier, ("user", record.input, []), ("assistant", record.response, steps(record.tool_calls))]


def said(*texts):
    return [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_log_gives_the_same_one_conversation(read, form):
    [record], tally = read(FORMS[form])
    assert turns(record) == WHOLE
    assert record.all_turns
    assert (tally.answers, tally.tool_calls, tally.system_prompts, tally.skipped) == (2, 1, 1, {})


def test_system_prompts_can_be_left_out_and_are_counted(read):
    [record], tally = read(json.dumps(FORMS["structured"][0], indent=2), keeps_system=False)
    assert turns(record) == WHOLE[1:]
    assert list(tally.remarks()) == ["Left out the system prompt of 1 conversation."]


def test_tool_calls_that_later_requests_leave_out_are_kept(read):
    [record], _ = read([*pairs()[:2], pairs([*MESSAGES[:2], *MESSAGES[4:]])[-1]])
    assert turns(record) == WHOLE


def test_an_agents_span_is_what_the_user_saw_and_tool_spans_are_its_steps(read):
    tool = {"gen_ai.tool.name": "book", "gen_ai.tool.call.arguments": {"id": 9007199254740993}}
    named = {"gen_ai.conversation.id": "s1"}
    spans = [
        span(0, content(said("Book it"), MESSAGES[4]) | named, "invoke_agent", lasts=90),
        span(1, content(said("Classify: Book it"), said("", "booking")[1])),
        span(2, tool, "execute_tool", status={"code": 2, "message": "timed out"}),
        span(3, {}, "embeddings"),
        span(10, content(said("Thanks"), MESSAGES[6]) | named, "invoke_agent", trace=2),
    ]
    [record], tally = read([document(each) for each in [*reversed(spans), spans[2]]])
    failed = [("book", '{"id":9007199254740993}', "Error: timed out")]
    assert turns(record) == [("user", "Book it", []), ("assistant", "Booked, L-7.", failed), *WHOLE[3:]]
    assert (tally.skipped, tally.other_spans) == ({Skip.INNER: 1}, 1)


def test_a_trace_of_too_many_agent_spans_is_refused(read):
    spans = [span(number, content(said("Book it"), MESSAGES[4]), "invoke_agent") for number in range(2001)]
    with pytest.raises(InputError, match="over 2,000 agent spans"):
        read([document(*spans)])


def test_what_is_skipped_is_counted_with_its_place(read):
    image = [{"type": "image_url", "image_url": {"url": "data:,"}}]
    rows = [
        {"messages": said(image, "A cat.")},
        {"request": {"messages": said("a")}, "response": {"error": {"message": "overloaded"}}},
        {"messages": said("b")},
        document(span(0, {}), span(1, {"gen_ai.input.messages": '[{"role": "user", "par'})),
    ]
    [record], tally = read(rows)
    assert (record.input, record.all_turns, tally.attachments) == ("[image]", False, 1)
    assert tally.skipped == dict.fromkeys([Skip.FAILED, Skip.NO_ANSWER, Skip.NO_CONTENT, Skip.CUT_SHORT], 1)
    assert "Skipped 1 call that ended in an error. The first is at log.jsonl, line 2." in tally.remarks()


def test_each_conversation_gets_the_likeliest_of_the_locales(read):
    rows = [{"messages": said(text, "ok")} for text in ("Wie viele Urlaubstage habe ich?", "When is payday?")]
    assert [record.locale for record in read(rows, ["en", "de-AT"])[0]] == ["de-AT", "en"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"messages": [', "not valid JSON"),
        ('{"question": "a"}', "neither a chat log nor an OTLP trace"),
        ('{"messages": [{"role": "robot", "content": "a"}]}', "needs the role"),
        (json.dumps(document(span(0, {"gen_ai.input.messages": [{"parts": []}]}))), "needs the role"),
        ('{"messages": "a"}', "must be a list"),
        ('{"resourceSpans": [{"scopeSpans": {"a": 1}}]}', "scopeSpans must be a list"),
        (json.dumps(document(span(0, {}, startTimeUnixNano="noon"))), "whole number of nanoseconds"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(read, line, cause):
    with pytest.raises(InputError, match=f"log.jsonl, line 2.*{cause}"):
        read(f"{json.dumps(FORMS['messages'][0])}\n{line}\n")


def test_traces_without_content_say_so(read):
    with pytest.raises(InputError, match=r"no conversation\. Skipped 1 call with no recorded content"):
        read([document(span(0, {}))])


@SEEDED
@given(st.lists(st.integers(1, 5), min_size=1, max_size=5), st.sampled_from([0, 1, 3, 9]), st.randoms())
def test_interleaved_calls_fold_back_into_their_conversations(read, lengths, window, chance):
    """With a window, each request holds only so many messages, and names its conversation."""
    talks = [
        list(chain(*(("yes" if turn else "hi", f"answer {n}.{turn}") for turn in range(length))))
        for n, length in enumerate(lengths)
    ]
    rows = []
    for n, talk in enumerate(talks):
        for time, row in enumerate(pairs(said(*talk)), 1):
            row["response"]["created"] = time
            row["request"]["messages"] = row["request"]["messages"][-window:]
            rows += [row | {"session_id": f"s{n}" * bool(window)}] * chance.randint(1, 2)
    chance.shuffle(rows)
    assert sorted([text for _, text, _ in turns(record)] for record in read(rows)[0]) == sorted(talks)


def test_a_call_of_too_many_messages_is_refused(read):
    with pytest.raises(InputError, match="line 1: the call has more than 10,000 messages"):
        read([{"messages": said(*"a" * 10_001)}])
