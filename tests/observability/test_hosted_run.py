"""What Prometheus, a trace viewer and the log show of a troubled run on separate processes."""

import json
import math
from collections import Counter
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
import yaml

from tests.observability.observers import FILES, Prometheus, Receiver, get, operations_urls, unconnected
from tests.support.servers import Installation, Nats
from tests.support.stand_in import StandIn, error, fair_judge, on_cases
from tests.support.team import Team, cases
from tests.support.waiting import wait_until
from tests.support.writer import writer

CANARY = "canary-text"
CASES = 60


def troubled_judge():
    asked = Counter()

    def reply(call):
        number = int(call.section("input").split()[1])
        asked[number] += 1
        if number % 10 == 1:
            return error(400, call.last_message)
        if number % 10 == 2 and asked[number] == 1:
            return error(429, headers={"Retry-After": "0.01"})
        return fair_judge(call)

    return on_cases(reply)


def troubled_team(folder, stand_in):
    team = Team(folder, stand_in)
    team.write("cases.jsonl", cases(CASES, context=[CANARY]))
    (folder / "handbook.md").write_text(f"# Leave\n\nStaff get 25 days, says {CANARY}.\n")
    team.suite["models"] |= {name: team.model(name, price={"input": 1, "output": 10}) for name in ("a", "w")}
    team.suite["models"]["bot"]["api_key_env"] = "KEY"
    team.rubric["judges"] = ["a"]
    stand_in.models |= {"a": troubled_judge(), "w": writer}
    return team


@pytest.fixture(scope="module")
def observed(tmp_path_factory, postgres):
    folder = tmp_path_factory.mktemp("observed")
    with ExitStack() as stack:
        stand_in, receiver = (stack.enter_context(closing(kind())) for kind in (StandIn, Receiver))
        settings = receiver.settings | {
            "JURYBOX_NATS_URL": stack.enter_context(closing(Nats(folder / "nats"))).url,
            "JURYBOX_DATABASE_URL": postgres.new_database(),
            "JURYBOX_ALLOWED_HOSTS": "127.0.0.1",
            "JURYBOX_CREDENTIALS": json.dumps({"KEY": {"env": "SECRET", "url": stand_in.url}}),
            "SECRET": f"{CANARY}-key",
            "JURYBOX_LOG_FORMAT": "json",
            "JURYBOX_LOG_LEVEL": "debug",
        }
        hosted = stack.enter_context(closing(Installation(folder, **settings)))
        hosted.serve("gateway", "generator collector annotation aggregator", "judge-runner aggregator")
        urls = operations_urls(hosted.log)
        prometheus = stack.enter_context(closing(Prometheus(folder, urls)))
        prometheus.wait_for("count(jurybox_ready) == 7")

        team = troubled_team(folder, stand_in)
        team.environment |= hosted.client_settings
        runs = [team.run()]
        prometheus.wait_for('jurybox_api_calls_total{method="GetReport"}')
        # New cases meet new trouble, which is what Prometheus needs to see a rate.
        team.write("cases.jsonl", cases(2 * CASES, context=[CANARY]))
        runs.append(team.run())
        team.suite |= {"application": {"purpose": "Helps staff", "knowledge": ["handbook.md"]}}
        team.suite |= {"generator": {"model": "w"}, "cases": None}
        generated = team.generate(2)
        assert generated.status == 0, generated.output
        prometheus.wait_for(f"sum(jurybox_requests_total) == {len(stand_in.calls)}")
        prometheus.wait_for('count(sum by (instance) (jurybox_runs{state!="running"}) == 3) == 2')
        wait_until(lambda: len(receiver.named("report")) == 2 and receiver.named("sift"))
        yield SimpleNamespace(
            hosted=hosted, urls=urls, prometheus=prometheus, receiver=receiver, stand_in=stand_in, runs=runs
        )


def panels():
    for path in sorted((FILES / "dashboards").glob("*.json")):
        yield from (panel for panel in json.loads(path.read_text())["panels"] if panel["type"] != "row")


def filled(query):
    """As Grafana sends it."""
    return query.replace("$__rate_interval", "10m").replace("$__range", "10m").replace("$namespace", ".*")


def shown(observed, title):
    (panel,) = [panel for panel in panels() if panel["title"] == title]
    return observed.prometheus.values(filled(panel["targets"][0]["expr"]))


def test_every_dashboard_query_returns_data(observed):
    queries = [filled(target["expr"]) for panel in panels() for target in panel["targets"]]
    assert len(queries) > 40
    assert [
        query for query in queries if not any(map(math.isfinite, observed.prometheus.values(query)))
    ] == []


def test_every_alert_reads_series_that_exist(observed):
    groups = yaml.safe_load((FILES / "alerts.yaml").read_text())["groups"]
    words = " ".join(rule["expr"] for group in groups for rule in group["rules"])
    names = {
        word for word in words.translate(dict.fromkeys(map(ord, "(){}["), " ")).split() if "jurybox_" in word
    }
    assert len(names) > 5
    assert [name for name in names if not observed.prometheus.values(name)] == []


def test_two_aggregators_do_not_double_what_the_dashboards_show(observed):
    unscored = sum(run.rubric["counts"]["unscored"] for run in observed.runs)
    assert unscored == 3 * CASES / 10
    assert shown(observed, "Review backlog") == [unscored]
    assert shown(observed, "Unscored") == [pytest.approx(0.1)]
    assert shown(observed, "Services ready") == [6]
    assert sorted(shown(observed, "Gates")) == [0, 2]


def test_counters_agree_with_the_reports_and_the_provider(observed):
    values = observed.prometheus.values
    spends = [
        each for run in observed.runs for each in run.report["cost"]["spends"] if each["role"] == "judge"
    ]
    for query, amount in {
        'jurybox_replies_total{role="judge", source="paid"}': "calls",
        'jurybox_replies_total{role="judge", source="cache"}': "cached",
        'jurybox_tokens_total{role="judge", type="input"}': "input_tokens",
        'jurybox_cost_usd_total{role="judge"}': "usd",
    }.items():
        expected = sum(float(spend[amount]) for spend in spends)
        assert expected
        assert values(f"sum({query})") == [pytest.approx(expected)]
    assert values('jurybox_requests_total{model="a", outcome="rate_limited"}') == [2 * CASES / 10]
    assert values('jurybox_requests_total{model="a", outcome="rejected"}') == [3 * CASES / 10]
    assert shown(observed, "Spend by project") == pytest.approx(values("sum(jurybox_cost_usd_total)"))


def test_one_connected_trace_follows_a_case_from_the_api_call_through_every_service(observed):
    receiver = observed.receiver
    first, _, generation = receiver.named("SubmitRun")
    trace = receiver.trace_of(first)
    assert unconnected(trace) == [first]
    services = {span.service.removeprefix("jurybox-") for span in trace}
    assert services == {"gateway", "aggregator", "collector", "annotation", "judge-runner"}
    answer, vote = [span for span in trace if span.attributes.get("jurybox.case.position") == 1]
    assert (answer.service, answer.name, vote.name) == ("jurybox-collector", "chat bot", "chat a")
    assert vote.events == ["rate_limited"]
    expected = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "a",
        "gen_ai.response.model": "served",
        "gen_ai.usage.input_tokens": 100,
        "gen_ai.usage.output_tokens": 10,
    }
    assert {name: vote.attributes.get(name) for name in expected} == expected
    assert unconnected(receiver.trace_of(generation)) == [generation]
    assert ("jurybox-generator", "chat w") in {
        (span.service, span.name) for span in receiver.trace_of(generation)
    }


def test_json_log_lines_carry_the_id_of_their_trace(observed):
    lines = [json.loads(line) for line in observed.hosted.log.splitlines() if line.startswith("{")]
    scoring = {line["trace_id"] for line in lines if line["message"].startswith("score task")}
    assert scoring == {span.trace for span in observed.receiver.named("score")}
    assert len(scoring) == 2


def test_no_secret_or_users_text_reaches_traces_metrics_or_logs(observed):
    metrics = "".join(get(f"{url}/metrics")[1] for url in observed.urls)
    emitted = b"".join(observed.receiver.requests) + (metrics + observed.hosted.log).encode()
    assert any(CANARY in call.prompt for call in observed.stand_in.calls)
    assert [text for text in (CANARY, "question 1", "Because of what") if text.encode() in emitted] == []
    assert [run for run in observed.runs if run.report["run_id"] in metrics] == []
