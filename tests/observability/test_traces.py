"""What a trace holds, and what it leaves out."""

import json
import logging
from collections import Counter

import pytest
from prometheus_client import generate_latest

from jurybox.errors import InputError, UnavailableError
from jurybox_runtime.operations import Operations
from jurybox_runtime.telemetry import Telemetry
from jurybox_runtime.telemetry.calls import TROUBLED_CALLS, Peer
from jurybox_runtime.telemetry.logs import configure_logging
from jurybox_runtime.telemetry.metrics import MOST_PEERS, Metrics
from jurybox_runtime.telemetry.service import DETAILED_CASES, LATER_TASKS
from tests.observability.observers import unconnected
from tests.support.stand_in import error
from tests.support.team import cases


def test_a_large_run_has_its_first_cases_and_its_first_failures_in_one_small_trace(team, stand_in, receiver):
    def bot(call):
        number = int(call.last_message.split()[1])
        return error(400) if number > 1300 else "Fine."

    stand_in.models["bot"] = bot
    team.suite |= {"rubrics": [], "calibration": None, "checks": [{"kind": "length", "max": 99}]}
    team.write("cases.jsonl", cases(1500))
    team.environment |= receiver.settings
    team.run()
    failures = Counter(span.attributes.get("error.type") for span in receiver.named("chat bot"))
    assert failures == {None: DETAILED_CASES, "rejected": TROUBLED_CALLS}
    assert len(receiver.named("collect")) == 2 + LATER_TASKS
    assert [span.name for span in unconnected(receiver.spans)] == ["command"]


def test_prompts_and_replies_are_traced_on_request(team, receiver):
    team.environment |= receiver.settings | {"JURYBOX_TRACE_CONTENT": "true", "OTEL_SERVICE_NAME": "ours"}
    team.write("cases.jsonl", cases(1))
    assert team.run().status == 0
    (span,) = receiver.named("chat bot")
    asked, answered = (json.loads(span.attributes[f"gen_ai.{way}.messages"]) for way in ("input", "output"))
    assert asked == [{"role": "user", "parts": [{"type": "text", "content": "question 1"}]}]
    assert answered[0]["parts"][0]["content"] == "On question 1"
    assert {span.service for span in receiver.spans} == {"ours"}


@pytest.mark.parametrize(
    "setting",
    [{"OTEL_SDK_DISABLED": "true"}, {"OTEL_TRACES_EXPORTER": "none"}, {"OTEL_TRACES_SAMPLER": "always_off"}],
)
def test_the_standard_variables_turn_traces_off(team, receiver, setting):
    team.environment |= receiver.settings | setting
    team.write("cases.jsonl", cases(1))
    assert (team.run().status, receiver.spans) == (0, [])


@pytest.mark.parametrize(
    ("raised", "outcome"), [(InputError, "refused"), (UnavailableError, "unavailable"), (KeyError, "error")]
)
def test_an_api_call_is_counted_by_whose_fault_it_was(raised, outcome):
    metrics = Metrics()
    with pytest.raises(raised), Telemetry(metrics=metrics).span("GetRun", {}):
        raise raised
    labels = {"protocol": "grpc", "method": "GetRun", "outcome": outcome}
    assert metrics.registry.get_sample_value("jurybox_api_calls_total", labels) == 1


def test_names_that_users_choose_make_a_bounded_number_of_series():
    metrics = Metrics()
    for number in range(1000):
        metrics.request(Peer("llm.example.com", f"{number}-" * 500), "ok", 1)
    lines = generate_latest(metrics.registry).decode().splitlines()
    series = [line for line in lines if line.startswith("jurybox_requests_total")]
    assert (len(series), max(map(len, series)) < 200) == (MOST_PEERS + 1, True)
    assert sum(float(line.split()[-1]) for line in series) == 1000


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_a_logged_error_shows_its_type_and_place_but_not_its_text(capsys, monkeypatch, log_format):
    for name, value in ("handlers", []), ("level", logging.WARNING):
        monkeypatch.setattr(logging.root, name, value)
    configure_logging(Operations(log_format=log_format))
    users_text = "canary"
    try:
        try:
            int(users_text)
        except ValueError as cause:
            raise KeyError(users_text) from cause
    except KeyError:
        logging.exception("It failed")
    logging.captureWarnings(False)
    log = capsys.readouterr().err
    assert [word in log for word in ("ValueError", "KeyError", "test_traces.py", users_text)] == [1, 1, 1, 0]
