"""What endpoints really answer, and what the model client does about it."""

import asyncio
import json
import time
from collections import Counter
from email.utils import formatdate

import openai
import pytest
from aiohttp import web

from tests.support.pairs import PROBE_CALLS
from tests.support.stand_in import completion, error, fair_judge, on_cases, vote
from tests.support.team import cases


def calls_about(stand_in, question):
    return [call for call in stand_in.judge_calls() if call.section("input") == question]


def test_a_deployment_that_refuses_parameters_is_adapted_to_once_and_what_was_sent_is_recorded(
    one_judge, stand_in
):
    refused = []

    def picky(call):
        refused.extend([name for name in ("temperature", "max_tokens") if name in call.body][:1])
        if {"temperature", "max_tokens"} & call.body.keys():
            return error(400, "Unsupported parameter.", param=refused[-1])
        return fair_judge(call)

    stand_in.models["judge-prod"] = picky
    one_judge.suite["models"]["a"]["model"] = "judge-prod"
    result = one_judge.run()
    assert (result.status, refused) == (0, ["temperature", "max_tokens"])
    assert stand_in.calls[-1].body["max_completion_tokens"] == 1024
    assert result.judges["a"]["adaptations"] == [
        "max_completion_tokens sent for max_tokens",
        "temperature left out",
    ]


def test_without_structured_output_the_prompt_asks_for_json(one_judge, stand_in):
    def plain(call):
        return (
            error(400, "This model does not support response_format.")
            if "response_format" in call.body
            else fair_judge(call)
        )

    stand_in.models["a"] = plain
    assert one_judge.run().status == 0
    first, *rest = stand_in.judge_calls()
    assert first.body["response_format"]["json_schema"]["schema"]["properties"]["label"]["enum"] == [
        "pass",
        "fail",
    ]
    assert all("response_format" not in call.body and '{"reason"' in call.prompt for call in rest)


@pytest.mark.parametrize(
    ("status", "fields"),
    [(429, {"type": "insufficient_quota"}), (401, {"code": "invalid_api_key"}), (404, {})],
)
def test_a_fault_that_every_call_would_meet_pauses_at_once_and_can_be_resumed(
    one_judge, stand_in, status, fields
):
    stand_in.models["a"] = lambda call: error(status, "The account is at fault.", **fields)
    paused = one_judge.run()
    assert (paused.status, paused.report["state"], len(stand_in.judge_calls())) == (3, "paused", 1)
    assert f"The model a answered HTTP {status}: The account is at fault." in paused.output
    del stand_in.models["a"]
    assert one_judge.run().status == 0
    assert len(stand_in.calls_to("bot")) == 20


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_a_minimum_for_every_caller_of_the_endpoint(team, stand_in, monkeypatch, as_date):
    # However slow the machine, no second call goes before the first is answered.
    monkeypatch.setattr("jurybox_runtime.calls.endpoint.FIRST_CALL_SECONDS", 60)
    not_before = []

    def limited(call):
        if not_before or call.model != "a":
            return fair_judge(call)
        not_before.append(int(time.time()) + 2 if as_date else time.time() + 1)
        return error(429, headers={"Retry-After": formatdate(not_before[0], usegmt=True) if as_date else "1"})

    async def slow_start(call):
        # Other models' first calls stay in flight until the refusal has surely arrived.
        if call.model != "a" and len(stand_in.calls_to(call.model)) == 1:
            while not not_before:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            await asyncio.sleep(0.5)
        return limited(call)

    stand_in.models |= dict.fromkeys("abc", slow_start)
    assert team.run().status == 0
    later = [call for model in "abc" for call in stand_in.calls_to(model)[1:]]
    assert min(call.time for call in later) >= not_before[0]


def test_after_two_429s_calls_are_spaced_out_and_not_sent_in_bursts(one_judge, stand_in):
    refused = []

    def bot(call):
        if len(stand_in.calls) not in (31, 32):
            return call.last_message
        refused.append(call.time)
        return error(429, headers={"Retry-After": "1"})

    stand_in.models["bot"] = bot
    one_judge.write("cases.jsonl", cases(50))
    one_judge.suite["models"]["bot"]["concurrency"] = 2
    assert one_judge.run().status == 0
    later = [call.time for call in stand_in.calls_to("bot")[33:]]
    assert all(moment > refused[-1] + 1 + number / 40 for number, moment in enumerate(later, -1))


def test_a_request_is_what_the_openai_package_would_send(one_judge, stand_in):
    one_judge.suite["models"]["a"]["api_key_env"], one_judge.environment["KEY"] = "KEY", "a-paid-key"
    one_judge.run()
    ours = stand_in.judge_calls()[-1]
    with openai.OpenAI(base_url=f"{stand_in.url}/v1", api_key="a-paid-key") as client:
        client.chat.completions.create(**ours.body)
    theirs = stand_in.calls[-1]
    assert theirs is not ours
    assert (ours.path, ours.query, ours.body) == (theirs.path, theirs.query, theirs.body)
    for name in "Authorization", "Content-Type":
        assert ours.headers[name] == theirs.headers[name]


def test_a_wait_of_seconds_is_shown_while_the_run_goes_on(one_judge, stand_in):
    stand_in.models["a"] = lambda call: (
        error(429, headers={"Retry-After": "4"}) if len(stand_in.judge_calls()) == 1 else fair_judge(call)
    )
    result = one_judge.run()
    assert result.status == 0
    assert "127.0.0.1 asks for no calls until" in result.output


def test_a_wait_of_hours_pauses_the_run_and_holds_on_resume(one_judge, stand_in):
    stand_in.models["a"] = lambda call: error(429, headers={"Retry-After": "10800"})
    for _ in range(2):
        result = one_judge.run()
        assert (result.status, len(stand_in.judge_calls())) == (3, 1)
        assert "in 3.0 h" in result.output


def test_a_stated_rate_spaces_the_calls(team, stand_in):
    team.suite["models"]["bot"]["requests_per_minute"] = 1200
    start = time.time()
    team.run()
    assert all(call.time >= start + number * 0.05 for number, call in enumerate(stand_in.calls_to("bot")))


def test_concurrency_bounds_the_calls_in_flight(one_judge, stand_in):
    async def slow(call):
        await asyncio.sleep(0.02)
        return call.last_message if call.model == "bot" else fair_judge(call)

    stand_in.models |= {"bot": slow, "a": slow}
    for model in one_judge.suite["models"].values():
        model["concurrency"] = 3
    one_judge.run()
    assert stand_in.most_in_flight == 3


def test_a_filtered_case_is_not_asked_again_and_the_run_goes_on(team, stand_in):
    def filtered(call):
        return (
            error(400, code="content_filter") if call.section("input") == "question 7" else fair_judge(call)
        )

    stand_in.models["a"] = filtered
    result = team.run()
    assert (result.status, len(calls_about(stand_in, "question 7"))) == (0, 3)
    assert (result.item("7")["label"], result.item("7")["unscored"]["a"]["cause"]) == ("pass", "filtered")
    assert result.judges["a"]["unscored"] == {"filtered": 1}


@pytest.mark.parametrize(
    "reply", ["I'd rather not grade this.", '{"reason":"invents a phone number"}', vote("banana")]
)
def test_an_unreadable_reply_is_asked_again_then_unscored_and_never_cached(one_judge, stand_in, reply):
    stand_in.models["a"] = on_cases(lambda call: reply)
    one_judge.write("cases.jsonl", cases(1))
    item = one_judge.run().item("1")
    assert (item["status"], item["label"], len(calls_about(stand_in, "question 1"))) == ("unscored", None, 3)
    assert (item["unscored"]["a"]["cause"], item["unscored"]["a"]["raw_reply"]) == ("unreadable", reply)
    del stand_in.models["a"]
    assert one_judge.run().item("1")["label"] == "pass"


@pytest.mark.parametrize(("room_needed", "label"), [(2000, "pass"), (10**6, None)])
def test_a_truncated_reply_is_tried_once_with_more_room(one_judge, stand_in, room_needed, label):
    def thinker(call):
        return fair_judge(call) if call.body["max_tokens"] > room_needed else completion("", finish="length")

    stand_in.models["a"] = on_cases(thinker)
    one_judge.write("cases.jsonl", cases(1))
    item = one_judge.run().item("1")
    assert [call.body["max_tokens"] for call in calls_about(stand_in, "question 1")] == [1024, 4096]
    assert item["label"] == label
    assert label or item["unscored"]["a"]["cause"] == "truncated"


@pytest.mark.parametrize(("tokens", "label"), [(2050, None), (8500, "pass")])
def test_a_prompt_that_the_server_cut_gives_no_vote(one_judge, stand_in, tokens, label):
    stand_in.models["a"] = on_cases(lambda call: completion(vote("pass"), usage=(tokens, 10)))
    one_judge.write("cases.jsonl", cases(1, context=["Staff may carry over five days of leave. " * 975]))
    result = one_judge.run()
    assert result.item("1")["label"] == label
    assert ("the server cut their prompts" in result.output) == (label is None)


def test_a_passing_server_error_is_retried(one_judge, stand_in):
    tries = Counter()

    def flaky(call):
        tries[call.last_message] += 1
        return error(503) if tries[call.last_message] == 1 else fair_judge(call)

    stand_in.models["a"] = flaky
    assert one_judge.run().rubric["counts"]["jury"] == 20


def test_a_short_outage_uses_up_no_calls_tries(one_judge, stand_in, monkeypatch):
    monkeypatch.setattr("jurybox_runtime.calls.turn.BACKOFF_SECONDS", (0.01,) * 3)
    stand_in.models["bot"] = lambda call: error(503) if 18 < len(stand_in.calls) < 60 else call.last_message
    assert one_judge.run().rubric["counts"]["jury"] == 20


def test_an_outage_that_outlasts_the_retries_pauses_the_run_and_keeps_its_responses(one_judge, stand_in):
    stand_in.models["a"] = on_cases(lambda call: error(500))
    paused = one_judge.run()
    assert (paused.status, paused.report["state"], len(calls_about(stand_in, "question 1"))) == (
        3,
        "paused",
        4,
    )
    del stand_in.models["a"]
    assert (one_judge.run().status, len(stand_in.calls_to("bot"))) == (0, 20)


def test_an_unknown_price_is_unknown_and_not_zero(one_judge):
    one_judge.suite["models"]["bot"]["price"] = {"input": 10, "output": 100}
    result = one_judge.run()
    target, judge = result.report["cost"]["spends"]
    assert (target["usd"], target["input_tokens"]) == (pytest.approx(0.04), "2000")
    assert judge["calls"] == 40 + PROBE_CALLS
    assert "usd" not in judge
    assert "usd" not in result.report["cost"]
    assert "Cost: unknown" in result.output


def test_the_spending_cap_pauses_the_run_and_a_higher_one_finishes_it(one_judge, stand_in):
    for model in one_judge.suite["models"].values():
        model |= {"price": {"input": 1000, "output": 0}, "concurrency": 2}
    paused = one_judge.run("--max-spend", 3)
    assert (paused.status, paused.report["state"]) == (3, "paused")
    assert "spending cap of $3" in paused.output
    assert 30 <= len(stand_in.calls) <= 32
    finished = one_judge.run("--max-spend", 10)
    assert (finished.status, len(stand_in.calls)) == (0, 60 + PROBE_CALLS)
    assert finished.report["cost"]["usd_per_case"] == pytest.approx(0.4)


def test_a_cap_that_cannot_be_kept_is_refused(team, stand_in):
    result = team.run("--max-spend", 3)
    assert (result.status, stand_in.calls) == (2, [])
    assert "price is unknown" in result.output


def test_an_endpoint_gets_its_own_key_and_no_other(one_judge, stand_in):
    ambient = {
        "OPENAI_API_KEY": "ambient-key",
        "OPENAI_ORG_ID": "ambient-org",
        "OPENAI_CUSTOM_HEADERS": "X-A: ambient",
    }
    one_judge.environment |= {"LLM_KEY": "the-judges-key", **ambient}
    one_judge.suite["models"]["a"]["api_key_env"] = "LLM_KEY"
    one_judge.run()
    assert {(call.model, call.headers.get("Authorization")) for call in stand_in.calls} == {
        ("bot", None),
        ("a", "Bearer the-judges-key"),
    }
    assert not any("ambient" in str(call.headers) for call in stand_in.calls)


def test_a_wait_of_hours_ends_with_another_key(one_judge, stand_in):
    stand_in.models["a"] = lambda call: (
        fair_judge(call) if "Authorization" in call.headers else error(429, headers={"Retry-After": "86400"})
    )
    assert "name another model or key variable" in one_judge.run().output
    one_judge.suite["models"]["a"]["api_key_env"], one_judge.environment["PAID_KEY"] = (
        "PAID_KEY",
        "a-paid-key",
    )
    assert (one_judge.run().status, len(stand_in.calls_to("bot"))) == (0, 20)


def test_an_endpoint_that_is_down_pauses_the_run_before_every_case_is_tried(team, stand_in, monkeypatch):
    monkeypatch.setattr("jurybox_runtime.calls.endpoint.OUTAGE_SECONDS", 0)
    stand_in.models["bot"] = lambda call: error(502, "Bad gateway.")
    team.write("cases.jsonl", cases(1000))
    result = team.run()
    assert (result.report["state"], "calls in a row. The last: HTTP 502" in result.output) == ("paused", True)
    assert len(stand_in.calls) < 200


def test_a_paused_report_passes_no_verdict_on_a_judge_that_was_never_tested(one_judge, stand_in):
    stand_in.models["a"] = lambda call: error(401)
    result = one_judge.run()
    assert (result.judges["a"]["unasked"], result.judges["a"]["reason"]) == (
        20,
        "The run stopped before it was tested.",
    )
    assert not any(
        words in (result.out / "report.html").read_text().lower() for words in (">turned away", "what to do")
    )


@pytest.mark.parametrize("usage", [None, (0, 0)])
def test_a_cap_is_not_waved_through_by_an_endpoint_that_counts_no_tokens(one_judge, stand_in, usage):
    stand_in.models["bot"] = lambda call: completion("Fine.", usage=usage)
    for model in one_judge.suite["models"].values():
        model["price"] = {"input": 1, "output": 1}
    assert "reports no token counts" in one_judge.run("--max-spend", 1).output


def test_a_reply_that_the_provider_broke_off_is_asked_again(team, stand_in):
    stand_in.models["bot"] = lambda call: (
        completion("Half", finish="error") if len(stand_in.calls) == 1 else "Whole."
    )
    team.write("cases.jsonl", cases(1))
    assert team.run().item("1")["response"] == "Whole."


def test_json_is_read_as_utf_8_whatever_its_header_says(team, stand_in):
    body = "\ufeff" + json.dumps({"choices": [{"message": {"content": "Grüße"}}]}, ensure_ascii=False)
    stand_in.models["bot"] = lambda call: web.Response(
        body=body.encode(), content_type="application/json", charset="iso-8859-1"
    )
    assert team.run().item("1")["response"] == "Grüße"
