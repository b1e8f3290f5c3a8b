"""Where OpenAI, Azure OpenAI, vLLM, Ollama, Anthropic and Gemini depart from the common protocol."""

import json

import pytest
from aiohttp import web
from multidict import CIMultiDict

from jurybox_proto.suite_pb2 import Model
from jurybox_runtime.calls.adaptations import Adaptation, adaptation_for
from jurybox_runtime.calls.completions import read_completion
from jurybox_runtime.calls.failures import StatusError
from jurybox_runtime.calls.prices import cost
from tests.support.stand_in import error, fair_judge, on_cases, vote
from tests.support.team import cases


@pytest.fixture
def team(team):
    team.rubric["judges"] = ["a"]
    return team


def openai(message, **fields):
    return {"error": {"message": message, "param": None, **fields}}


def gemini(message, *details):
    return [{"error": {"message": message, "details": details}}]


def quota(period, delay):
    spent = {"violations": [{"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel"}]}
    return gemini("You exceeded your current quota.", spent, {"retryDelay": delay})


def too_large(requested):
    return openai(f"Request too large for m on tokens per min (TPM): Limit 30000, Requested {requested}.")


def refusal(status, body, headers=()):
    return StatusError(status, CIMultiDict(headers), json.dumps(body, indent=1))


def reply(finish="stop", content=None, prompt_tokens=100, **more):
    message = {"message": {"role": "assistant", "content": content}} if content else {}
    usage = {"prompt_tokens": prompt_tokens, "total_tokens": prompt_tokens + 10}
    return {"choices": [{"finish_reason": finish, **message}], "usage": usage, **more}


@pytest.mark.parametrize(
    ("status", "body", "pauses", "waits"),
    [
        (429, openai("No more.", code="project_spend_limit_exceeded"), True, False),
        (429, openai("No more.", code="credit_balance_exhausted"), True, False),
        (429, too_large(546), False, True),
        (429, too_large(37313), False, False),
        (400, openai("You have reached your specified workspace API usage limits."), True, False),
        (429, openai("No more.", details={"error_code": "enforced_spend_limit_reached"}), True, False),
        (429, openai("This request would exceed the rate limit for your organization."), False, True),
        (529, openai("Overloaded"), False, False),
        (400, gemini("Expired.", {"reason": "API_KEY_INVALID"}), True, False),
        (400, gemini("Invalid Authorization header."), True, False),
        (429, gemini("Your prepayment credits are depleted."), True, False),
        (429, quota("Day", "36s"), True, False),
        (429, quota("Minute", "36s"), False, True),
        (400, openai("Cannot answer 'What is my card's spend limit per day?'"), False, False),
    ],
)
def test_only_a_spent_account_pauses_and_only_a_passing_limit_is_waited_for(status, body, pauses, waits):
    refused = refusal(status, body)
    assert (refused.must_pause, refused.rate_limited) == (pauses, waits)


@pytest.mark.parametrize(
    ("status", "headers", "body", "seconds"),
    [
        (429, {"Retry-After-Ms": "250", "Retry-After": "1"}, {}, 0.25),
        (503, {"retry-after-ms": "soon", "retry-after": "2"}, {}, 2),
        (429, {"Retry-After": "3"}, openai("Please try again in 20ms."), 3),
        (429, {}, openai("Please try again in 20ms."), 0.02),
        (429, {}, openai("Please try again in 1h7m12.5s."), 4032.5),
        (429, {}, quota("Minute", "36s"), 36),
        (429, {}, gemini("Please retry in 5.237548564s.", {"retryDelay": "5s"}), 5.237548564),
        (429, {}, openai("Please try again in 5 months."), None),
        (500, {}, openai("Failed on the input 'try again in 9h'."), None),
    ],
)
def test_the_wait_is_read_from_the_most_exact_place_that_gives_it(status, headers, body, seconds):
    assert refusal(status, body, headers).retry_after == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("body", "adaptation"),
    [
        (openai("Use 'max_completion_tokens' instead.", param="max_tokens"), "MAX_COMPLETION_TOKENS"),
        (openai("max_tokens is too large: 5000.", param="max_tokens"), "NO_MAX_TOKENS"),
        (
            openai("max_tokens=5000 cannot be greater than max_model_len=4096.", param="max_tokens"),
            "NO_MAX_TOKENS",
        ),
        (openai("max_tokens: 5000 > 4096, the most for this model"), "NO_MAX_TOKENS"),
        (openai("The maximum context length is 4096 tokens.", param="input_tokens"), None),
        (openai("`temperature` is deprecated for this model."), "NO_TEMPERATURE"),
        (openai("response_format value as json_schema needs a later api version"), "NO_RESPONSE_FORMAT"),
        (gemini("Unknown name \"$defs\" at 'generation_config.response_schema'"), "NO_RESPONSE_FORMAT"),
        ({"object": "error", "message": "System role not supported", "param": None}, "NO_SYSTEM_MESSAGE"),
        (openai("The role does not support 'system' here.", param="messages[0].role"), "NO_SYSTEM_MESSAGE"),
        (openai("Unknown parameter, beside temperature.", param="top_k"), None),
    ],
)
def test_a_request_is_changed_only_in_what_the_error_blames(body, adaptation):
    messages = [{"role": "system", "content": "Judge."}, {"role": "user", "content": "This."}]
    sent = {"messages": messages, "temperature": 0, "max_tokens": 5000, "response_format": {}}
    assert adaptation_for(refusal(400, body), sent) == (adaptation and Adaptation[adaptation])


def test_a_small_model_is_adapted_to_once_for_each_thing_that_it_lacks(team, stand_in):
    def small(call):
        if call.body["messages"][0]["role"] == "system":
            return web.json_response(gemini("Developer instruction is not enabled for m"), status=400)
        if "response_format" in call.body:
            return web.json_response(gemini("JSON mode is not enabled for m"), status=400)
        if "max_tokens" in call.body:
            return error(400, "Use max_completion_tokens.", param="max_tokens")
        if "max_completion_tokens" in call.body:
            return error(400, "max_tokens is too large: 1024.", param="max_tokens")
        return fair_judge(call)

    stand_in.models["a"] = small
    result = team.run()
    assert (result.rubric["counts"]["jury"], len(result.judges["a"]["adaptations"])) == (20, 4)
    (only,) = stand_in.judge_calls()[-1].body["messages"]
    assert "The response is good." in only["content"]


def test_each_way_to_say_that_a_reply_is_incomplete_gives_its_cause_and_no_idle_retry(team, stand_in):
    passed, ollama = vote("pass"), {"system_fingerprint": "fp_ollama"}
    shapes = [  # the status and body, then the cause and the calls that are made
        (200, reply("content_filter: PROHIBITED_CONTENT"), "filtered", 1),
        (200, reply("content_filter: RECITATION", passed), "filtered", 1),
        (200, reply("refusal", passed), "filtered", 1),
        (400, openai("Flagged as potentially violating our usage policy."), "filtered", 1),
        (400, openai("Output blocked by content filtering policy"), "filtered", 1),
        (429, too_large(37313), "rejected", 1),
        (200, reply("stop", passed, 4096, **ollama), "prompt_cut", 1),
        (200, reply("stop", passed, 4095, **ollama), "prompt_cut", 1),
        (200, reply("stop", passed, 2050, **ollama), "prompt_cut", 1),
        (200, reply("stop", passed, 4000, **ollama), None, 1),
        (200, reply("stop", passed, 4096), None, 1),
        (200, reply("length"), "truncated", 2),
    ]
    asked = []

    def judge(call):
        asked.append(int(call.section("input").split()[1]))
        status, body, _, _ = shapes[asked[-1] - 1]
        return web.json_response(body, status=status)

    stand_in.models["a"] = on_cases(judge)
    team.write("cases.jsonl", cases(len(shapes), bad_every=99))
    causes = {
        int(item["id"]): item.get("unscored", {}).get("a", {}).get("cause") for item in team.run().items
    }
    found = {number: (cause, asked.count(number)) for number, cause in causes.items()}
    assert found == {number: shape[2:] for number, shape in enumerate(shapes, 1)}


def test_a_model_whose_thinking_fills_its_room_is_given_more_from_then_on(team, stand_in):
    stand_in.models["a"] = lambda call: (
        fair_judge(call)
        if call.body["max_tokens"] > 2000
        else error(400, "Stopped because max_tokens or model output limit was reached.")
    )
    team.suite["models"]["a"]["concurrency"] = 1
    assert team.run().rubric["counts"]["jury"] == 20
    assert [call.body["max_tokens"] for call in stand_in.judge_calls()].count(1024) == 1


def test_a_spent_daily_quota_pauses_at_once_whatever_wait_it_names(team, stand_in):
    stand_in.models["a"] = lambda call: web.json_response(quota("Day", "1s"), status=429)
    paused = team.run()
    assert (paused.status, len(stand_in.judge_calls())) == (3, 1)
    assert "The day's quota is used up." in paused.output


def test_only_a_key_for_azures_dated_api_goes_in_a_header_of_its_own(team, stand_in):
    dated = f"{stand_in.url}/openai/deployments/d?api-version=2024-10-21"
    team.rubric["judges"] = ["a", "b", "c"]
    team.environment |= {"KEY": "resource-key", "TOKEN": "eyJ.entra.token"}
    team.suite["models"]["a"] |= {"base_url": dated, "api_key_env": "KEY"}
    team.suite["models"]["b"] |= {"base_url": dated, "api_key_env": "TOKEN"}
    team.suite["models"]["c"] |= {"base_url": f"{stand_in.url}/openai/v1/", "api_key_env": "KEY"}
    team.run()
    assert {
        (call.path, call.query.get("api-version"), *map(call.headers.get, ("api-key", "Authorization")))
        for call in stand_in.judge_calls()
    } == {
        ("/openai/deployments/d/chat/completions", "2024-10-21", "resource-key", None),
        ("/openai/deployments/d/chat/completions", "2024-10-21", None, "Bearer eyJ.entra.token"),
        ("/openai/v1/chat/completions", None, None, "Bearer resource-key"),
    }


def test_azures_whole_address_is_refused_before_any_call(team, stand_in):
    address = f"{stand_in.url}/openai/deployments/a/chat/completions?api-version=2024-10-21"
    team.suite["models"]["a"]["base_url"] = address
    assert ("must end before /chat/completions" in team.run().output, stand_in.calls) == (True, [])


def test_thinking_and_writing_to_the_providers_cache_are_paid_for():
    def price(**usage):
        model = Model(base_url="https://api.anthropic.com/v1", model="claude-haiku-4-5")
        text = json.dumps(reply("length") | {"usage": {"prompt_tokens": 1000, **usage}})
        return cost(model, read_completion(text).usage)

    plain = price(completion_tokens=0)
    assert price(total_tokens=1500) == price(completion_tokens=500) > plain
    written = price(completion_tokens=0, prompt_tokens_details={"cache_write_tokens": 1000})
    assert written == pytest.approx(1.25 * plain)


def test_a_name_as_gemini_lists_it_has_the_models_price():
    address = "https://generativelanguage.googleapis.com/v1beta/openai"
    usage = read_completion(json.dumps(reply("length"))).usage
    listed, bare = (
        cost(Model(base_url=address, model=f"{prefix}gemini-2.5-flash"), usage) for prefix in ("models/", "")
    )
    assert listed == bare > 0
