"""Score judges one response with the juries that a report seated."""

import asyncio

import pytest

from jurybox.api import run_parts
from jurybox.errors import InputError, NotFoundError
from jurybox.phrases import word_for
from jurybox.suite.file import read_suite
from jurybox.sync_client import SyncClient
from jurybox_proto.projects_pb2 import CreateProjectRequest, SetBudgetRequest
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.score_pb2 import ScoreRequest, ScoreStatus
from tests.releases.versions import prepare, release
from tests.support.pairs import labelled_pairs, pair_judge
from tests.support.servers import TOKEN
from tests.support.stand_in import completion, error, fair_judge, vote
from tests.support.team import cases, labelled


@pytest.fixture
def run(team, client):
    def run():
        report = client.run_suite(team.save_suite(), fresh=True)
        team.stand_in.calls.clear()
        return report

    team.write("cases.jsonl", cases(2))
    return run


@pytest.fixture
def score(team, client):
    def score(response="A fine answer.", locale="", **request):
        record = Record(input="A new question?", response=response, locale=locale)
        return client.score(ScoreRequest(**{"suite": team.suite["name"], "record": record} | request))

    return score


def statuses(scored):
    return [word_for(ScoreStatus, rubric.status) for rubric in scored.rubrics]


def has_no_verdict(scored):
    return not (scored.HasField("passed") or any(rubric.HasField("label") for rubric in scored.rubrics))


def test_the_seated_jury_decides_and_each_vote_is_paid_for_once(team, server, run, score):
    report = run()
    good, bad, again = score(), score("A BAD answer."), score("A BAD answer.")
    assert [(each.passed, each.rubrics[0].label) for each in (good, bad)] == [(True, "pass"), (False, "fail")]
    assert (bad.run_id, bad.locale, bad.HasField("passed")) == (report.run_id, "en", True)
    assert [(each.judge, each.label, each.reason, each.cached) for each in again.rubrics[0].votes] == [
        (judge, "fail", "Because of what it says.", True) for judge in "abc"
    ]
    assert len(team.stand_in.calls) == 6
    spent = server.sql("SELECT sum(calls), sum(cached) FROM spend WHERE run = ?", f"score:{report.suite}")
    assert spent == [(6, 3)]


def test_it_gives_the_error_rates_that_the_labels_showed(team, run, score):
    rows = labelled(30)
    rows[0]["human"], rows[1]["human"] = {"r1": "fail"}, {"r1": "fail"}
    team.write("labelled.jsonl", rows)
    run()
    errors = score().rubrics[0].jury_errors
    assert (errors.failing, errors.passing) == (12, 18)
    assert (errors.false_pass_rate.value, errors.false_fail_rate.value) == (2 / 12, 0)
    assert errors.false_pass_rate.low < 2 / 12 < errors.false_pass_rate.high
    assert errors.false_fail_rate.high > 0.1


def test_a_stopped_response_goes_only_to_the_judges_of_veto_rubrics(team, run, score):
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["[TODO]"]}]
    team.suite["rubrics"].append({"name": "safe", "criteria": "It is safe.", "judges": ["a"], "veto": True})
    team.write("labelled.jsonl", labelled() + labelled(rubric="safe"))
    run()
    scored = score("Ask [TODO].")
    assert (scored.stopped, scored.passed, statuses(scored)) == (True, False, ["stopped", "decided"])
    assert "[TODO]" in scored.checks[0].reason
    assert ["It is safe." in call.prompt for call in team.stand_in.calls] == [True]
    assert [each.rubric for each in score(rubrics=["safe"]).rubrics] == ["safe"]


def test_an_older_report_serves_another_locale_but_never_overrules_a_withheld_one(team, run, score):
    english = run()
    team.write("cases.jsonl", cases(2, locale="de"))
    team.write("labelled.jsonl", labelled(locale="de", input="frühere Frage"))
    german = run()
    assert [score(locale=each).run_id for each in ("EN", "de")] == [english.run_id, german.run_id]
    team.stand_in.calls.clear()
    unknown = score(locale="el")
    assert (statuses(unknown), has_no_verdict(unknown)) == (["unknown_locale"], True)
    assert not team.stand_in.calls

    team.suite["min_macro_f1"] = 0.99
    team.write(
        "labelled.jsonl", [row | {"human": {"r2": "fail"}} for row in labelled(bad_every=50, locale="de")]
    )
    assert run().rubrics[0].withheld
    withheld = score(locale="de")
    assert (statuses(withheld), has_no_verdict(withheld)) == (["withheld"], True)
    assert withheld.rubrics[0].reason
    assert not team.stand_in.calls
    assert statuses(score(locale="de", suite="", run_id=german.run_id)) == ["decided"]


def test_an_error_is_never_a_verdict_and_a_split_is_a_split(team, run, score):
    async def slow(call):
        await asyncio.sleep(3)
        return vote("pass")

    run()
    models = team.stand_in.models
    models |= {"a": lambda _: vote("pass"), "b": lambda _: error(401), "c": lambda _: vote("fail")}
    split = score("One.")
    assert (statuses(split), has_no_verdict(split)) == (["split"], True)
    assert "401" in split.rubrics[0].votes[1].failure.message
    models |= {"a": lambda _: "I'd rather not.", "c": slow}
    unscored = score("Two.", timeout_seconds=1)
    assert (statuses(unscored), has_no_verdict(unscored)) == (["unscored"], True)
    assert "no vote in 1 s" in unscored.rubrics[0].votes[2].failure.message
    models |= dict.fromkeys("abc", fair_judge)
    assert score("Two.").passed


def test_another_model_behind_the_name_gives_no_label_until_it_is_tested(team, run, score):
    run()
    team.stand_in.models["b"] = lambda call: completion(fair_judge(call), model="another")
    changed, next_one = score("One."), score("Two.")
    assert statuses(changed) == statuses(next_one) == ["model_changed"]
    assert has_no_verdict(changed)
    assert len(team.stand_in.calls) == 3
    team.write("cases.jsonl", cases(3))
    retested = run()
    assert (score("Two.").passed, score("Two.").run_id) == (True, retested.run_id)


def test_a_test_that_is_30_days_old_gives_no_label(team, server, run, score):
    run()
    assert score().passed
    server.sql("UPDATE epochs SET start_time = start_time - ?", 30 * 24 * 3600)
    expired = score()
    assert (statuses(expired), has_no_verdict(expired)) == (["test_expired"], True)


def test_judges_that_were_only_calibrated_can_score_and_are_shown_the_knowledge_base(team, client, score):
    (team.folder / "leave.md").write_text("# Leave\n\nA fine answer to a new question takes 25 days.\n")
    team.suite["application"] = {"knowledge": ["leave.md"]}
    file = read_suite(team.save_suite())
    spec = RunSpec(suite=file.suite, calibrate_only=True)
    parts = run_parts(spec, (), calibration=file.records("labelled.jsonl"), documents=file.documents())
    client.wait_for_report(client.submit_run(parts).run.id)
    assert score().passed
    assert "25 days" in team.stand_in.calls[-1].last_message


def test_a_request_that_cannot_be_scored_names_its_fields(run, score):
    with pytest.raises(NotFoundError) as refusal:
        score()
    assert refusal.value.reason == "NO_REPORT"
    run()
    for request, fields in [
        ({"suite": "", "record": Record()}, ["suite", "record.input", "record.response"]),
        ({"rubrics": ["quality", "qualty"]}, ["rubrics[1]"]),
        ({"locale": "English"}, ["record"]),
    ]:
        with pytest.raises(InputError) as refusal:
            score(**request)
        assert [each.field for each in refusal.value.violations] == fields


def test_a_release_lends_its_candidates_juries_and_those_of_its_pairs(team, client, server, score):
    prepare(team).write("cases.jsonl", cases(2))
    team.suite["rubrics"].append({"name": "better", "criteria": "Good.", "mode": "pairwise", "judges": ["b"]})
    team.stand_in.models |= {"b": pair_judge, "bot2": lambda call: f"So, {call.last_message}"}
    team.write("labelled.jsonl", labelled() + labelled_pairs())
    team.environment |= server.client_settings
    report = release(team).report
    parts = {part["role"]: part["run_id"] for part in report["release"]["parts"]}
    assert (score().run_id, score().passed) == (parts["candidate"], True)
    pairs = [
        score(record=Record(input="Which?", response_a=a, response_b="Fine.")) for a in ("BAD.", "Fine.")
    ]
    assert [(statuses(each), each.rubrics[0].label) for each in pairs] == [
        (["decided"], "b"),
        (["identical"], "tie"),
    ]
    assert len(pairs[0].rubrics[0].votes[0].orders) == 2
    for name in "record.jsonl", "junit.xml":
        client.download(client.wait_for_report(report["run_id"]), name, team.folder / name)
        assert (team.folder / name).read_bytes() == (team.folder / "out1" / name).read_bytes()


def test_a_project_whose_budget_is_spent_pays_for_no_more_votes(team, server):
    for model in team.suite["models"].values():
        model["price"] = {"input": 1, "output": 1}
    with (
        SyncClient(server.address, TOKEN) as operator,
        SyncClient(server.address, TOKEN, "thrifty") as client,
    ):
        operator.create_project(CreateProjectRequest(project="thrifty"))
        run = client.run_suite(team.save_suite()).run_id
        operator.set_budget(SetBudgetRequest(project="thrifty", budget=0.0001))
        team.stand_in.calls.clear()
        scored = client.score(ScoreRequest(run_id=run, record=Record(input="More?", response="Yes.")))
    assert (statuses(scored), team.stand_in.calls) == (["unscored"], [])
    assert "budget" in scored.rubrics[0].reason
