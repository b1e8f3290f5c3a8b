import json

import pytest

from jurybox_proto import review_pb2 as api
from tests.reviewing.conftest import on_postgresql
from tests.support.stand_in import error, fair_judge, truth_of
from tests.support.team import cases

CONTEXT = ["Nothing here.", "Staff get  25 DAYS\nof leave."]


def helpful(call):
    if "You help a person" not in call.prompt:
        return fair_judge(call)
    claims = [{"id": 1, "evidence": "25 days of leave"}, {"id": 2, "evidence": "made up"}, {"id": 99}]
    return json.dumps(
        {"claims": claims, "reason": "It says so.", "label": truth_of(call.section("response"))}
    )


def asked(stand_in):
    return [call for call in stand_in.judge_calls() if "You help a person" in call.prompt]


@pytest.fixture
def assisted(room, stand_in):
    stand_in.models |= {
        "helper": helpful,
        "a": helpful,
        "bot": lambda call: f"😀 On {call.last_message}. Ask us.",
    }
    room.team.suite["models"]["helper"] = room.team.model("helper")
    room.team.suite["assistant"] = "helper"
    room.team.write("cases.jsonl", cases(40, bad_every=2, context=CONTEXT))
    return room


@on_postgresql
def test_the_assistant_marks_claims_and_real_evidence_and_the_label_records_it(assisted, stand_in):
    assisted.start()
    assert not asked(stand_in)
    ana = assisted.reviewer("Ana")
    made, record = ana.assistance(ana.item.name), ana.item.record
    backed, unbacked = made.highlights
    assert (
        record.context[backed.passage].text[backed.evidence_start : backed.evidence_end]
        == "25 DAYS\nof leave"
    )
    assert (record.response[unbacked.start : unbacked.end], unbacked.HasField("passage")) == (
        "Ask us.",
        False,
    )
    assert (made.label, made.held_back) == (truth_of(record.response), False)
    (label,) = assisted.history(ana.label().name)
    assert (label.shown.highlights, label.shown.suggestion, label.shown.suggested_by) == (
        True,
        made.label,
        "helper",
    )
    ana.label_all()
    assisted.report()
    assert len(asked(stand_in)) == 12


def test_a_judges_suggestion_comes_only_after_the_pick_and_cannot_change_its_test(assisted):
    assisted.team.suite["models"]["helper"] = assisted.team.model("a")
    assisted.start()
    ana = assisted.reviewer("Ana")
    before = ana.assistance(ana.item.name)
    assert (before.held_back, before.label, before.reason, len(before.highlights)) == (True, "", "", 2)
    truth = truth_of(ana.item.record.response)
    item = ana.label({"pass": "fail", "fail": "pass"}[truth])
    assert ana.screen.last.has_suggestion
    assert ana.assistance(item.name).label == truth
    ana.undo()
    ana.label_all()
    (rubric,) = assisted.report().rubrics
    assert rubric.counts.passed == rubric.counts.failed == 20
    assert all(judge.macro_f1 < 1 and judge.labelled == 12 for judge in rubric.judges)


def test_an_assistant_that_later_becomes_a_judge_is_not_graded_on_what_it_suggested(assisted):
    assisted.start()
    ana = assisted.reviewer("Ana")
    while ana.item:
        ana.assistance(ana.item.name)
        ana.label()
    assisted.report()
    assisted.team.rubric["judges"] = ["b", "helper"]
    judges = assisted.team.run().judges
    assert (judges["b"]["eligible"], judges["helper"]["eligible"], judges["helper"]["labelled"]) == (
        True,
        False,
        0,
    )
    assert "not graded on the 12 labels" in judges["helper"]["reason"]


def test_a_blind_rubric_shows_nothing_and_pays_for_nothing(assisted, stand_in):
    assisted.team.rubric["blind"] = True
    assisted.start()
    ana = assisted.reviewer("Ana")
    assert ana.item.assistance == ana.assistance(ana.item.name) == api.Assistance()
    ana.label_all()
    assisted.report()
    assert not asked(stand_in)


def test_labelling_goes_on_when_the_assistant_fails(assisted, stand_in):
    stand_in.models["helper"] = lambda call: error(401, "Wrong key.")
    assisted.start()
    ana = assisted.reviewer("Ana")
    made = ana.assistance(ana.item.name)
    assert (made.state, "Wrong key." in made.reason) == (api.ASSISTANCE_STATE_FAILED, True)
    ana.label_all()
    assert assisted.report().conclusive
