from concurrent.futures import ThreadPoolExecutor

import pytest

from jurybox.errors import ConflictError, InputError, NotFoundError
from jurybox_proto import review_pb2 as api
from jurybox_proto.run_pb2 import RUN_STATE_WAITING_FOR_LABELS
from jurybox_proto.service_pb2 import ReviseRunRequest
from tests.reviewing.conftest import on_both_databases, on_postgresql
from tests.support.stand_in import truth_of
from tests.support.team import cases, fill_sheet
from tests.support.waiting import wait_until
from tests.support.writer import writer

OTHER = {"pass": "fail", "fail": "pass"}


@on_postgresql
def test_the_waiting_run_goes_on_with_the_last_label_and_pays_for_no_vote_twice(room, stand_in):
    assert room.start().report["state"] == "waiting_for_labels"
    ana = room.reviewer("Ana", kind=0)
    ana.desk.kind = ana.item.kind
    assert (ana.item.record.id, list(ana.item.votes), list(ana.item.rubric.judges)) == ("", [], [])
    for _ in range(11):
        ana.label()
    assert room.run().state == RUN_STATE_WAITING_FOR_LABELS
    assert (ana.screen.queue.done, ana.screen.queue.total, ana.screen.queue.mine) == (11, 12, 11)
    ana.label()
    report = room.report()
    assert (report.conclusive, report.rubrics[0].calibration.random) == (True, 12)
    assert len(stand_in.judge_calls()) == len({(call.model, call.prompt) for call in stand_in.judge_calls()})


def test_a_judge_that_looks_good_in_mid_step_is_not_seated(room):
    room.team.suite["sample_size"] = 30
    room.start()
    ana = room.reviewer("Ana")
    for _ in range(28):
        ana.label()
    labelling = room.labelling()
    (sample,) = labelling.samples
    assert [judge.outlook for judge in sample.judges] == ["promising"] * 3
    assert (sample.labelled, sample.labels_needed, labelling.new_labels) == (28, 2, 28)
    room.call("revise_run", ReviseRunRequest(run_id=room.run_id))
    (rubric,) = room.report().rubrics
    assert (rubric.withheld, rubric.labels_needed) == (True, 2)
    assert "once this step of the sample is labelled" in rubric.withheld_reason
    ana.label()
    ana.skip()
    assert room.report().conclusive


@on_postgresql
def test_the_sample_grows_by_whole_steps_and_the_judges_follow_it(room, stand_in):
    stand_in.models |= dict.fromkeys("abc", lambda call: '{"reason": "Fine.", "label": "pass"}')
    room.start()
    more = api.DrawMoreRequest(run_id=room.run_id)
    with pytest.raises(InputError, match="still has 12 items to label"):
        room.call("draw_more", more)
    first = room.reviewer("Ana").label_all()
    room.report()
    assert room.call("draw_more", more).items == 12
    room.report()
    ana = room.reviewer("Ana")
    ana.label()
    wait_until(lambda: room.labelling().samples[0].judges[0].answered == 13)
    assert room.labelling().samples[0].judges[0].outlook == "poor"
    assert len({item.name.position for item in first + ana.label_all()}) == 23
    assert room.report().rubrics[0].calibration.random == 24


@on_postgresql
def test_undo_returns_to_the_item_and_keeps_its_history(room):
    room.start()
    ana = room.reviewer("Ana")
    first, second = ana.label("pass"), ana.label("pass", note="Unsure \0 <b>")
    ana.undo()
    ana.undo(second.name)  # sent twice
    assert (ana.item.name, ana.item.note, ana.screen.queue.done) == (second.name, "Unsure \0 <b>", 1)
    assert ana.screen.last.name == first.name
    ana.label("fail")
    taken_back, standing = room.history(second.name)
    assert (taken_back.label, taken_back.HasField("undo_time")) == ("pass", True)
    assert (standing.reviewer, standing.label, standing.shown.queue) == ("Ana", "fail", api.QUEUE_KIND_SAMPLE)
    assert standing.create_time.ToMicroseconds() > taken_back.create_time.ToMicroseconds()


def test_undo_leaves_a_label_that_was_given_under_an_earlier_wording(room):
    room.start()
    room.reviewer("Ana").label("pass")
    room.team.rubric["criteria"] = "The response is kind."
    room.start()
    ana = room.reviewer("Ana")
    ana.skip()  # the item that she still had in hand
    name = ana.label("fail").name
    ana.undo()
    assert [(each.label, each.HasField("undo_time")) for each in room.history(name)] == [
        ("pass", False),
        ("fail", True),
    ]


@on_postgresql
def test_withheld_items_reach_the_inbox_only_once_the_sample_has_seated_no_jury(room):
    def inbox():
        queues = room.call("list_queues", api.ListQueuesRequest(reviewer="Ana")).queues
        return [queue.kind for queue in queues if queue.run_id == room.run_id and queue.open]

    room.start()
    assert inbox() == [api.QUEUE_KIND_SAMPLE]
    assert room.queues("Ana")[1].open == 28
    ana = room.reviewer("Ana")
    ana.skip()
    ana.label_all(label="pass")
    room.report()
    assert inbox() == [api.QUEUE_KIND_REVIEW]


@on_postgresql
def test_a_skipped_item_goes_to_others_and_comes_back_when_asked_for(room):
    room.start()
    ana = room.reviewer("Ana")
    skipped = [ana.skip().name, ana.skip().name]
    assert len(ana.label_all()) == 10
    assert (ana.screen.queue.skipped, room.run().state) == (2, RUN_STATE_WAITING_FOR_LABELS)
    assert room.reviewer("Ben").item.name == skipped[0]
    assert ana.take(skipped=True).name == skipped[1]


@on_postgresql
def test_a_sample_with_a_skip_goes_on_though_its_last_label_came_by_no_queue(room):
    """As after a crash between the last label and the revision."""
    room.start()
    ana = room.reviewer("Ana")
    ana.skip()
    for _ in range(10):
        ana.label()
    sheet = room.team.folder / "last.csv"
    room.team.jurybox("labels", "export", sheet, "--run", room.run_id)
    fill_sheet(sheet, lambda row: truth_of(row["response"]) * (row["response"] == ana.item.record.response))
    assert room.team.jurybox("labels", "import", sheet).status == 0
    assert room.run().state == RUN_STATE_WAITING_FOR_LABELS
    assert room.labelling().samples[0].labelled == 11
    assert room.report().conclusive


def test_an_item_stays_in_the_sample_whoever_has_seen_its_votes(room):
    room.start()
    ana = room.reviewer("Ana")
    seen, label = ana.item.name, truth_of(ana.item.record.response)
    room.call("give_label", api.GiveLabelRequest(desk=api.Desk(reviewer="Ana"), name=seen, label=label))
    assert len(ana.label_all()) == 12
    assert [each.shown.votes for each in room.history(seen)] == [True, False]
    assert room.report().rubrics[0].calibration.random == 12


@on_both_databases
def test_reviewers_at_work_together_never_get_the_same_item(room):
    room.start()
    with ThreadPoolExecutor() as threads:
        shares = list(threads.map(lambda name: room.reviewer(name).label_all(), ["Ana", "Ben", "Cy"]))
    positions = [item.name.position for share in shares for item in share]
    assert len(positions) == len(set(positions)) == 12
    assert room.report().conclusive


def test_an_abandoned_item_returns_to_the_queue_and_a_late_label_is_still_kept(room, server):
    def after(minutes):
        earlier = f"update_time = update_time - {60 * minutes}"
        server.sql(f"UPDATE holds SET {earlier} WHERE run = '{room.run_id}'")

    room.start()
    ana, ben = room.reviewer("Ana"), room.reviewer("Ben")
    assert len(ben.label_all()) == 11
    after(minutes=8)
    assert (ben.take(), ben.screen.queue.open) == (None, 1)
    after(minutes=2)
    assert ben.take().name == ana.item.name
    name = ben.label().name
    ana.label()
    assert [label.reviewer for label in room.history(name)] == ["Ben", "Ana"]


@on_postgresql
def test_two_reviewers_are_blind_to_each_other_and_a_third_settles_their_difference(room):
    room.team.suite["reviewers"] = 2
    room.start()
    assert len(room.reviewer("Ana").label_all()) == 12
    assert not room.reviewer("ana").item
    ben = room.reviewer("Ben")
    assert not ben.item.labels
    truth = truth_of(ben.item.record.response)
    disputed = ben.label(OTHER[truth], note="The wording could mean either.")
    ben.label_all()
    assert room.run().state == RUN_STATE_WAITING_FOR_LABELS
    (agreement,) = room.labelling().agreements
    assert (agreement.agreement.items, agreement.agreement.share) == (12, pytest.approx(11 / 12))
    assert [item.name for item in agreement.unclear] == [disputed.name]

    assert not room.reviewer("Ben", api.QUEUE_KIND_ADJUDICATION).item
    cy = room.reviewer("Cy", api.QUEUE_KIND_ADJUDICATION)
    assert {label.reviewer: label.note for label in cy.item.labels} == {
        "Ana": "",
        "Ben": "The wording could mean either.",
    }
    cy.label()
    (rubric,) = room.report().rubrics
    assert (rubric.calibration.labelled, rubric.calibration.unresolved, rubric.judges[0].macro_f1) == (
        12,
        0,
        1,
    )
    assert (room.history(disputed.name)[-1].reviewer, room.history(disputed.name)[-1].adjudicates) == (
        "Cy",
        True,
    )
    with pytest.raises(ConflictError, match="adjudicated since"):
        ben.undo(disputed.name)


def test_a_label_is_refused_with_its_cause(room):
    room.start()
    ana = room.reviewer("Ana")
    for label, note, cause in ("good", "", "not an option"), ("pass", "x" * 4001, "at most 4,000"):
        with pytest.raises(InputError, match=cause):
            ana.label(label, note)
    with pytest.raises(InputError, match="not handed to Ben"):
        room.call(
            "give_label",
            api.GiveLabelRequest(desk=api.Desk(kind=1, reviewer="Ben"), name=ana.item.name, label="pass"),
        )
    with pytest.raises(InputError, match="needs a name"):
        room.reviewer("A\tna")
    with pytest.raises(NotFoundError, match="no run"):
        room.reviewer("Ana", run_id="r0")
    assert not room.history(ana.item.name)


@on_postgresql
def test_planted_failures_are_labelled_like_any_item_and_then_seat_the_judges(room, stand_in):
    stand_in.models["writer"] = writer
    room.team.suite["models"]["writer"] = room.team.model("writer")
    room.team.suite["generator"] = {"model": "writer"}
    room.team.write("cases.jsonl", cases(40, bad_every=999))
    room.start()
    room.reviewer("Ana").label_all()
    assert room.report().rubrics[0].withheld
    room.team.jurybox(
        "labels", "plant", room.team.save_suite(), room.team.folder / "mixed.csv", "--run", room.run_id
    )
    sheet = room.queues("Ana")[0]
    assert sheet.open == 20
    assert len(room.reviewer("Ana", run_id=sheet.run_id).label_all()) == 20
    (rubric,) = room.report().rubrics
    assert (rubric.withheld, rubric.judges[0].planted_failures.caught, rubric.pass_rate.value) == (
        False,
        10,
        1,
    )
