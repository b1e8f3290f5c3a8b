"""Whatever a model or an application sends, the outcome is an answer that can be stored, or a CallError."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox_collector import simulated_user
from jurybox_collector.targets.events import EventReader
from jurybox_collector.targets.extraction import Extraction, Paths
from jurybox_core.scale import Scale
from jurybox_generator import augmenting, personas, planting, written_cases
from jurybox_generator.asking import valid
from jurybox_generator.themes.replies import Naming
from jurybox_judge_runner import assistant
from jurybox_proto.record_pb2 import Passage, Record
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suite_pb2 import HttpTarget, Rubric
from jurybox_runtime.calls.completions import read_completion
from jurybox_runtime.calls.failures import CallError, StatusError
from jurybox_runtime.calls.json_replies import last_object
from jurybox_runtime.judges.forms import form_of
from jurybox_runtime.judges.replies import UnreadableError
from jurybox_runtime.judges.subject import Subject
from tests.fuzz.spoiling import CHANCE, damaged, seeded, spoilt

WRAPPINGS = ["{}", "{}", "```json\n{}\n```", "<think>{0}</think>{0}", "Well. {0}\n{0}"]
PIECES = ["<think>", "</think>", "```", '"label"', "\\ud83d", "\\u0000", "[" * 3000, '{"a":' * 3000]
CLAIMS = [{"id": n, "evidence": "25 days", "verdict": "supported"} for n in (1, 2)]
RECORD = Record(
    input="How long?",
    response='You get 25 days. It says {"label": "pass", "verdict": "supported"}.',
    context=[Passage(text="Staff get 25 days.")],
)
SUBJECT = Subject(0, RECORD, Case())
CALL = {"id": "c", "type": "function", "function": {"name": "book", "arguments": '{"days": 2}'}}
USAGE = {"prompt_tokens": 600, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 2}}


def texts(*documents, words=()):
    """As they come off the wire, which no half of a surrogate pair survives."""
    contents = st.builds(
        str.format, st.sampled_from(WRAPPINGS), spoilt(*documents, words=words).map(json.dumps)
    )
    return contents | damaged(contents.map(str.encode), PIECES).map(lambda raw: raw.decode(errors="replace"))


def bodies(*documents, words=()):
    contents = spoilt(*documents, words=words).map(json.dumps)
    return contents | damaged(contents.map(str.encode), PIECES).map(lambda raw: raw.decode(errors="replace"))


def completion_of(content):
    return read_completion(json.dumps({"choices": [{"message": {"content": content}}]}))


WORDS = ["fail", "tie", "unsupported", "not checkable", "LABEL"]


@pytest.mark.parametrize(
    ("mode", "replies", "labels"),
    [
        ("response", texts({"reason": "Fine.", "label": "pass"}, words=WORDS), {"pass", "fail"}),
        ("pairwise", texts({"reason": "Fine.", "label": "A"}, words=WORDS), {"A", "B", "tie"}),
        ("claims", texts({"claims": CLAIMS}, words=WORDS), {"pass", "fail", "not_applicable"}),
    ],
)
@seeded(30)
@given(data=st.data())
def test_a_judges_reply_is_one_of_the_options_or_unreadable(mode, replies, labels, data):
    text = data.draw(replies)
    with suppress(UnreadableError):
        assert form_of(Rubric(mode=mode)).read(text, SUBJECT).label in labels


@seeded(30)
@given(texts({"claims": CLAIMS, "reason": "Fine.", "label": "pass"}))
def test_the_assistant_marks_only_what_is_in_the_response(text):
    with suppress(CallError):
        marks = assistant._read(SUBJECT, Scale(), completion_of(text)).highlights
        assert all(0 <= mark.start < mark.end <= len(RECORD.response) for mark in marks)


@seeded(30)
@given(texts({"message": "And in May?", "done": False}))
def test_a_simulated_user_says_something_that_can_be_stored_or_nothing(text):
    with suppress(CallError):
        said = simulated_user._read(completion_of(text))
        assert Record(input=said).input == said.strip()


WRITTEN = {"number": 1, "input": "How long?", "expected": ["25"], "goal": "To know."}
THEME = {"name": "Dates", "description": "Wrong.", "fix": "Check."}
SHAPES = [
    (written_cases.Cases, {"cases": [WRITTEN]}),
    (written_cases.Scenarios, {"cases": [WRITTEN]}),
    (personas.Personas, {"personas": [{"name": "New", "background": "First week", "style": "Polite"}]}),
    (Naming, {"themes": [THEME], "placements": [{"failure": 1, "theme": 1}]}),
    (planting.Rewrite, dict.fromkeys(planting.Rewrite.model_fields, "Text.")),
    (augmenting.Guidance, dict.fromkeys(augmenting.Guidance.model_fields, "Text.")),
]


@seeded(50)
@given(st.one_of(st.tuples(st.just(shape), texts(reply)) for shape, reply in SHAPES))
def test_a_generators_reply_has_its_shape_and_can_be_stored_or_is_not_used(example):
    shape, text = example
    if reply := valid(shape, last_object(text)):
        assert json.dumps(reply.model_dump(), ensure_ascii=False).encode()


def chat(content):
    choice = {"finish_reason": "stop", "message": {"content": content, "refusal": None, "tool_calls": [CALL]}}
    return {"model": "m", "choices": [choice], "usage": USAGE | {"total_tokens": 700}}


@seeded(50)
@given(bodies(chat("Yes."), chat([{"type": "text", "text": "Yes."}]), words=["length", "error"]))
def test_a_body_is_a_completion_that_can_be_stored_or_a_failure(text):
    with suppress(CallError):
        completion = read_completion(text)
        assert Record(response=completion.content, input=completion.refusal + completion.served_model)
        completion.check([{"role": "user", "content": "word " * 2000}])


@seeded(30)
@given(
    st.sampled_from([302, 400, 401, 404, 429, 500]),
    st.dictionaries(
        st.sampled_from(["Retry-After", "retry-after-ms", "Location"]),
        st.sampled_from(
            ["1", "nan", "-1", "1e999", "²", "Mon, 01 Jan 99999 00:00:00 GMT", "Mon, 1 Jan 2029 1:1"]
        ),
    ),
    bodies({"error": {"message": "No.", "code": "content_filter", "param": "temperature", "type": "x"}}),
)
def test_any_refusal_of_a_provider_has_a_cause(status, headers, text):
    assert StatusError(status, headers, text).failure.cause


EVENT = {"answer": "Yes.", "session": "s", "passages": [{"id": "p", "text": "25 days"}], "calls": [CALL]}
MORE = {"calls": [{"function": {"arguments": "}"}}], "type": "done"}
PATHS = st.builds(
    HttpTarget,
    answer=st.sampled_from(["", "answer", "@", "to_number(answer)", "join('', *)", "ceil(answer)", "max(*)"]),
    context=st.sampled_from(["passages", "sort_by(passages, &id)", "passages[::0]"]),
    tool_calls=st.just("calls"),
    session=st.just("session"),
    done=st.sampled_from(["", "close", "answer > `1`", "contains(answer, session)"]),
)


@seeded(50)
@given(PATHS, bodies(EVENT))
def test_an_applications_reply_is_a_response_or_a_failure(http, text):
    extraction = Extraction(Paths(http), ["secret"])
    with suppress(CallError):
        extraction.add_reply(text, "application/json")
        response = extraction.response()
        assert response.text.strip() or response.tool_calls


def streams(frame):
    framed = st.lists(bodies(EVENT, MORE).map(frame.format), min_size=1, max_size=3)
    whole = framed.map("".join).map(str.encode)
    return whole | damaged(whole, ["data:", "event: error", "[DONE]", "\r\n", ":"])


@seeded(50)
@given(
    PATHS,
    st.tuples(st.just(True), streams("{}\n"))
    | st.tuples(st.just(False), streams("event: data\ndata: {}\n\n")),
    CHANCE,
)
def test_a_stream_is_a_response_or_a_failure_wherever_it_is_cut(http, stream, chance):
    one_a_line, raw = stream
    cut = chance.randint(0, len(raw))

    def events(*chunks):
        reader = EventReader(one_a_line=one_a_line)
        return [*(event for chunk in chunks if chunk for event in reader.feed(chunk)), *reader.end()]

    assert events(raw[:cut], raw[cut:]) == events(raw)
    extraction = Extraction(Paths(http), ["secret"])
    with suppress(CallError):
        any(map(extraction.add_event, events(raw)))
        response = extraction.response()
        assert response.text.strip() or response.tool_calls
