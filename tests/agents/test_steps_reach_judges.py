import json

import pytest
from aiohttp import web

from tests.support.stand_in import completion
from tests.support.team import RUBRIC, cases

CALL = {"name": "book", "arguments": {"days": 2}, "result": {"error": "full"}}
SHOWN = 'book({"days":2})'


def by_json(team):
    team.stand_in.routes["/chat"] = lambda _: web.json_response({"text": "Booked.", "steps": [CALL]})
    return http(team)


def by_events(team):
    events = [{"steps": [CALL]}, {"text": "Booked."}, {"done": True}]
    body = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
    team.stand_in.routes["/chat"] = lambda _: web.Response(text=body, content_type="text/event-stream")
    return http(team)


def http(team):
    paths = {"answer": "text", "tool_calls": "steps"}
    return {"http": {"url": f"{team.stand_in.url}/chat", "body": {"q": "{{input}}"}, **paths}}


def by_model(team):
    call = {"function": {"name": "book", "arguments": '{"days":2}'}, "result": CALL["result"]}
    team.stand_in.models["bot"] = lambda _: completion("Booked.", tool_calls=[call])
    return {"model": "bot"}


def by_file(team):
    team.write("recorded.jsonl", cases(1, response="Booked.", tool_calls=[CALL]))
    return {"recorded": "recorded.jsonl"}


@pytest.mark.parametrize("target", [by_json, by_events, by_model, by_file])
def test_calls_and_their_results_reach_checks_and_judges_from_every_kind_of_target(team, target):
    team.write("cases.jsonl", cases(1, expected_calls=[{"name": "book", "arguments": {"days": 2}}]))
    team.suite["targets"]["current"] = target(team)
    team.suite["checks"] = [{"kind": "expected_calls"}]
    team.suite["rubrics"] = [{"name": RUBRIC["name"], "preset": "claimed_actions", "judges": ["a"]}]
    assert team.run().report["checks"][0]["passed"] == 1
    shown = [call.last_message for call in team.stand_in.judge_calls() if "Booked." in call.last_message]
    assert f'{SHOWN}\nResult: {{"error":"full"}}' in shown[0]
