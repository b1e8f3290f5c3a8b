"""Any HTTP endpoint as a target."""

import json

import pytest
from aiohttp import web

from tests.support.stand_in import Stream, completion, error
from tests.support.team import cases

AWKWARD = 'What do {# and "{answer}" mean? And {{locale}}, ${HOME}, \\1 & a=b#c?'
CANARY = "canary-123"


@pytest.fixture
def http(team, stand_in):
    """The target's settings, in a suite that has one case and only a check."""
    target = {"url": f"{stand_in.url}/ask", "body": {"question": "{{input}}"}, "answer": "text"}
    team.suite |= {"targets": {"app": {"http": target}}, "rubrics": [], "calibration": None}
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["BAD"]}]
    team.write("cases.jsonl", cases(1))
    stand_in.routes["/ask"] = lambda call: {"text": "Fine."}
    return target


def events(*data):
    return "".join(
        f"data: {each if isinstance(each, str) else json.dumps(each, ensure_ascii=False)}\n\n"
        for each in data
    )


def test_a_question_arrives_unchanged_in_a_body_that_is_filled_as_a_tree(team, stand_in, http):
    history = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}]
    team.write("cases.jsonl", [{"input": AWKWARD, "locale": "de", "history": history, "user": "u1"}])
    http["body"] = {
        "q": "{{input}}",
        "turns": "{{ messages }}",
        "n": 3,
        "t": 0.5,
        "on": True,
        "deep": [{"in": "{{locale}}: {{input}}"}],
    }
    http |= {
        "url": f"{stand_in.url}/ask?q={{{{input}}}}",
        "method": "put",
        "headers": {"X-User": "{{fields.user}}"},
    }
    assert team.run().status == 0
    (call,) = stand_in.calls
    turns = [*history, {"role": "user", "content": AWKWARD}]
    assert call.body == {
        "q": AWKWARD,
        "turns": turns,
        "n": 3,
        "t": 0.5,
        "on": True,
        "deep": [{"in": f"de: {AWKWARD}"}],
    }
    assert (type(call.body["n"]), call.query, call.headers["X-User"]) == (int, {"q": AWKWARD}, "u1")


def test_a_question_reaches_a_model_and_its_judges_unchanged(team, stand_in):
    team.suite["targets"]["current"]["system"] = "Use this: {{context}}"
    team.write("cases.jsonl", [{"input": AWKWARD, "locale": "en", "context": ["One {{input}}.", "Two."]}])
    team.run()
    assert [message["content"] for message in stand_in.calls[0].body["messages"]] == [
        "Use this: One {{input}}.\n\nTwo.",
        AWKWARD,
    ]
    assert stand_in.calls[-1].section("input") == AWKWARD


def test_a_question_cannot_add_a_header(team, stand_in, http):
    http["headers"] = {"X-Question": "{{input}}"}
    team.write("cases.jsonl", [{"input": "one\r\nX-Admin: yes"}])
    assert team.run().status == 0
    assert "X-Admin" not in stand_in.calls[0].headers


def test_probe_shows_the_raw_reply_and_what_was_read_from_it(team, stand_in, http):
    http |= {"answer": "data.text", "context": "data.docs", "tool_calls": "steps"}
    stand_in.routes["/ask"] = lambda call: {
        "data": {"text": "A BAD answer.\x1b[2J", "docs": [{"id": "d1", "content": "A passage."}]},
        "steps": [{"name": "search", "arguments": {"q": "leave"}}],
    }
    probe = team.jurybox("probe", team.save_suite())
    assert probe.status == 0
    for text in '{"data": {"text"', "A BAD answer.", "[d1] A passage.", "search({", "forbidden_text: failed":
        assert text in probe.output
    assert "\x1b" not in probe.output


def test_probe_names_a_path_that_finds_nothing(team, stand_in, http):
    stand_in.routes["/ask"] = lambda call: {"reply": "Fine.", "sources": []}
    probe = team.jurybox("probe", team.save_suite(), "--input", "Hello?")
    assert probe.status == 3
    assert "The answer path 'text' finds nothing. The reply has text at: reply." in probe.output


def test_probe_asks_a_model_too(team):
    assert "On question 3" in team.jurybox("probe", team.save_suite(), "--case", "3").output


def test_a_path_that_fits_no_reply_pauses_the_run_before_every_case_is_paid_for(team, stand_in, http):
    http |= {"answer": "txt", "concurrency": 2}
    team.write("cases.jsonl", cases(500))
    result = team.run()
    assert (result.status, result.report["state"]) == (3, "paused")
    assert len(stand_in.calls) < 100


@pytest.mark.parametrize(
    ("settings", "stream"),
    [
        ({}, Stream(events({"text": "a\u2028b "}, {"text": "😀"}, "[DONE]"))),
        ({}, Stream(events({"text": "a\u2028b "}, {"text": "😀", "done": True}).replace("\n", "\r\n"))),
        ({"done": "final"}, Stream(events({"text": "a\u2028b 😀"}, {"final": 1}))),
        ({"done": "close"}, Stream(events({"text": "a\u2028b 😀"}))),
        ({"answer": None}, Stream(events("a\u2028b", " 😀") + "event: done\ndata:\n\n")),
        ({}, Stream('{"text": "a\u2028b "}\n{"text": "😀", "done": true}', "application/x-ndjson")),
    ],
)
def test_a_stream_sent_a_byte_at_a_time_arrives_intact(team, stand_in, http, settings, stream):
    http |= settings
    stand_in.routes["/ask"] = lambda call: stream
    item = team.run().item("1")
    assert item["response"] == "a\u2028b 😀"
    assert item["latency_ms"] > 0


def test_a_streams_passages_and_tool_calls_are_gathered(team, stand_in, http):
    http |= {"context": "docs", "tool_calls": "calls"}
    pieces = [{"function": {"name": "book", "arguments": '{"day"'}}], [{"function": {"arguments": ": 3}"}}]
    stream = events(
        {"docs": ["One."]},
        *({"calls": calls} for calls in pieces),
        {"docs": ["One.", "Two."], "text": "Done."},
        "[DONE]",
    )
    stand_in.routes["/ask"] = lambda call: Stream(stream)
    output = team.jurybox("probe", team.save_suite()).output
    assert "Context: 2 passages" in output
    assert 'book({"day": 3})' in output


def test_a_reply_that_is_no_whole_answer_is_an_error_and_not_a_response(team, stand_in, http):
    replies = [
        lambda: Stream(events({"text": "Half"}), cut=True),
        lambda: Stream(events({"text": "Half"})),
        lambda: Stream(events({"text": "Half"}) + 'data: {"te'),
        lambda: Stream(events({"text": "Half"}, {"error": "Overloaded"}, "[DONE]")),
        lambda: {"text": " "},
        lambda: web.Response(text="<h1>Sign in</h1>", content_type="text/html"),
        lambda: web.Response(status=307, headers={"Location": "/elsewhere"}),
        lambda: web.Response(body=b" " * 33_000_000),
    ]
    team.write("cases.jsonl", [{"input": str(number)} for number in range(len(replies))])
    stand_in.routes["/ask"] = lambda call: replies[int(call.body["question"])]()
    result = team.run()
    assert [(item["response"], item["status"]) for item in result.items] == [(None, "unscored")] * len(
        replies
    )
    assert (result.status, {call.path for call in stand_in.calls}) == (3, {"/ask"})


def test_a_models_truncated_answer_is_an_error_and_its_refusal_is_a_response(team, stand_in):
    replies = {
        "question 1": lambda: completion("Half", finish="length"),
        "question 2": lambda: completion(None, refusal="I can't."),
    }
    stand_in.models["bot"] = lambda call: replies[call.last_message]()
    team.write("cases.jsonl", cases(2))
    first, second = team.run().items
    assert (first["error"]["cause"], second["response"]) == ("truncated", "I can't.")


def test_cookies_are_not_carried_from_one_case_to_the_next(team, stand_in, http):
    http |= {"concurrency": 1, "url": http["url"].replace("127.0.0.1", "localhost")}
    team.write("cases.jsonl", cases(3))
    stand_in.routes["/ask"] = lambda call: web.json_response(
        {"text": "Fine."}, headers={"Set-Cookie": "session=1"}
    )
    assert team.run().status == 0
    assert not any("Cookie" in call.headers for call in stand_in.calls)


def test_a_targets_token_is_sent_and_then_found_nowhere(team, stand_in, http, caplog):
    def leaky(call):
        echo = f"{call.headers['Authorization']} {call.query['key']}"
        if call.body["question"] == "question 1":
            return Stream(events({"text": echo[:11]}, {"text": echo[11:]}, "[DONE]"))
        return error(400, echo) if call.body["question"] == "question 2" else {"text": echo}

    http |= {"headers": {"Authorization": "Bearer ${BOT_TOKEN}"}, "url": http["url"] + "?key=${BOT_TOKEN}"}
    team.environment["BOT_TOKEN"] = CANARY
    team.write("cases.jsonl", cases(3))
    stand_in.routes["/ask"] = leaky
    with caplog.at_level("DEBUG"):
        result = team.run()
        probe = team.jurybox("probe", team.save_suite(), "--case", "3")
    assert stand_in.calls[0].headers["Authorization"] == f"Bearer {CANARY}"
    assert result.item("1")["response"] == "Bearer [secret] [secret]"
    exports = b"".join(path.read_bytes() for path in result.out.iterdir())
    assert (
        CANARY.encode()
        not in team.stored_bytes() + exports + (result.output + probe.output + caplog.text).encode()
    )


def test_a_start_command_that_fails_is_shown_with_its_output(team, http):
    team.suite["targets"]["app"]["start"] = ["python", "-c", "raise SystemExit('No handbook here.')"]
    http["url"] = "http://127.0.0.1:{{port}}/ask"
    result = team.run()
    assert result.status == 2
    assert "No handbook here." in result.output
