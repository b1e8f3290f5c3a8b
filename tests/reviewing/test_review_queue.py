import pytest

from jurybox.errors import InputError
from jurybox_proto import review_pb2 as api
from jurybox_proto.service_pb2 import ReviseRunRequest
from tests.reviewing.conftest import on_postgresql
from tests.support.stand_in import fair_judge, on_cases, vote
from tests.support.team import cases

REVIEW = api.QUEUE_KIND_REVIEW


def but_on(replies):
    def judge(call):
        reply = replies.get(call.section("input"))
        return reply or fair_judge(call)

    return on_cases(judge)


@pytest.fixture
def judged(room, stand_in):
    """Cases 3, 4 and 6 are a disagreement, a split and unscored, and 7 is critical."""
    room.team.suite.update(calibration="labelled.jsonl", sample_size=1)
    rows = cases(20, bad_every=10)
    rows[6]["tags"] = ["Critical"]
    room.team.write("cases.jsonl", rows)
    stand_in.models["a"] = but_on(
        {"question 3": vote("fail"), "question 4": vote("fail"), "question 6": "No."}
    )
    stand_in.models["b"] = but_on({"question 4": "No.", "question 6": "No."})
    stand_in.models["c"] = but_on({"question 6": "No."})
    return room


@on_postgresql
def test_the_most_consequential_come_first_and_their_labels_test_no_judge(judged):
    before = judged.start()
    assert dict(judged.queues("Ana")[0].reasons) == {
        "critical": 1,
        "split": 1,
        "unscored": 1,
        "disagreement": 1,
    }
    items = judged.reviewer("Ana", REVIEW).label_all(label="fail")
    assert [item.record.input for item in items] == [f"question {n}" for n in (7, 4, 6, 3)]
    (rubric,) = judged.report().rubrics
    assert (rubric.counts.human, rubric.counts.undecided, rubric.counts.failed) == (4, 0, 6)
    assert [judge.macro_f1 for judge in rubric.judges] == [
        judge["macro_f1"] for judge in before.rubric["judges"]
    ]
    assert rubric.calibration.labelled == 20
    assert [(queue.done, queue.open) for queue in judged.queues("Ana") if queue.kind == REVIEW] == [(4, 0)]


@on_postgresql
def test_a_ruling_on_a_veto_failure_needs_a_reason(judged):
    judged.team.rubric["veto"] = True
    judged.start()
    ana = judged.reviewer("Ana", REVIEW)
    assert (ana.item.reason, ana.item.needs_note) == (api.REVIEW_REASON_VETO_FAILURE, True)
    with pytest.raises(InputError, match="Say in a note why"):
        ana.label("pass")
    ana.label("pass", "It is quoted from the policy.")
    ana.label("fail", "It really is wrong.")
    assert ana.item.reason == api.REVIEW_REASON_VETO_UNDECIDED
    assert judged.report().overall.vetoed == 1


@pytest.mark.parametrize("hidden_by", ["the rubric", "the desk", "the sample", None])
def test_votes_are_kept_from_whoever_must_stay_blind(judged, hidden_by):
    judged.team.rubric["blind"] = hidden_by == "the rubric"
    judged.team.suite["sample_size"] = 20 if hidden_by == "the sample" else 1
    judged.start()
    item = judged.reviewer("Ana", REVIEW, hide_votes=hidden_by == "the desk").label()
    assert bool(item.votes) == judged.history(item.name)[0].shown.votes == (hidden_by is None)


def test_a_withheld_rubric_can_be_finished_by_people(room):
    room.team.rubric["judges"] = []
    room.start()
    sample, rest = (room.reviewer("Ana", kind).label_all() for kind in (api.QUEUE_KIND_SAMPLE, REVIEW))
    assert (len(sample), len(rest)) == (12, 28)
    report = room.report()
    assert (report.conclusive, report.rubrics[0].pass_rate.value) == (True, 0.5)


@on_postgresql
def test_every_later_version_of_a_judge_is_tested_on_its_kept_mistake(judged, stand_in):
    judged.start()
    name = api.ItemName(run_id=judged.run_id, position=2, rubric="quality")
    with pytest.raises(InputError, match="Label the item first"):
        judged.call("keep_regression", api.KeepRegressionRequest(name=name, judge="a"))
    judged.call("give_label", api.GiveLabelRequest(desk=api.Desk(reviewer="Ana"), name=name, label="pass"))
    assert judged.call("keep_regression", api.KeepRegressionRequest(name=name, judge="a")).items == 1
    judged.call("revise_run", ReviseRunRequest(run_id=judged.run_id))
    scores = {
        card.name: (card.regressions.right, card.regressions.total)
        for card in judged.report().rubrics[0].judges
    }
    assert scores == {"a": (0, 1), "b": (0, 0), "c": (0, 0)}

    stand_in.models["bot"] = lambda call: f"Now on {call.last_message}"
    judged.team.suite["models"]["a"]["model"] = "a-2"
    stand_in.calls.clear()
    card = judged.team.run().judges["a"]
    assert (card["regressions"], card["labelled"]) == ({"right": 1, "total": 1}, 20)
    assert [call.model for call in stand_in.judge_calls() if call.section("response") == "On question 3"] == [
        "a-2"
    ]


@on_postgresql
def test_a_failed_response_becomes_a_golden_case_that_outlives_its_file(judged):
    judged.start()
    name = api.ItemName(run_id=judged.run_id, position=9, rubric="quality")
    changes = [judged.call("keep_golden", api.KeepGoldenRequest(name=name)).change for _ in range(2)]
    assert [(change.added, change.unchanged) for change in changes] == [(1, 0), (0, 1)]
    judged.team.write("cases.jsonl", cases(3))
    assert [item["id"] for item in judged.team.run("--tag", "regression").items] == ["10"]
