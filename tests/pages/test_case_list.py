from collections import Counter

import pytest

from jurybox_gateway.pages import case_list
from jurybox_gateway.pages.case_list import CaseList
from jurybox_gateway.pages.findings import Kind
from jurybox_proto import item_pb2
from jurybox_proto.check_pb2 import CHECK_STATUS_UNSCORED
from tests.pages.messages import failed, item, judged, report, rubric, split, stopped, unanswered


def select(items):
    cases = CaseList(report(rubrics=[rubric(), rubric("tone"), rubric("safety", veto=True)]))
    for each in items:
        cases.add(each)
    return cases.selection()


def with_unscored_vote(cause):
    return judged(1, "pass", votes=[{"judge": "small", "failure": {"cause": cause}}])


@pytest.fixture
def room_for_100(monkeypatch):
    monkeypatch.setattr(case_list, "MAX_CASES", 100)


@pytest.mark.parametrize(
    ("given", "kinds"),
    [
        (judged(1, "pass"), []),
        (item(1, status=item_pb2.ITEM_STATUS_WITHHELD), []),
        (item(1, "", status=item_pb2.ITEM_STATUS_CHECKED), []),
        (failed(1), [Kind.FAILED]),
        (failed(1, "safety"), [Kind.VETO, Kind.FAILED]),
        (stopped(1, passed=False), [Kind.STOPPED]),
        (split(1, disagreement=True), [Kind.SPLIT, Kind.DISAGREEMENT]),
        (unanswered(1), [Kind.UNSCORED]),
        (item(1, status=item_pb2.ITEM_STATUS_UNSCORED), [Kind.UNSCORED]),
        (item(1, "", checks=[{"name": "links", "status": CHECK_STATUS_UNSCORED}]), [Kind.UNSCORED]),
        (with_unscored_vote(item_pb2.FAILURE_CAUSE_UNREADABLE), [Kind.UNSCORED_VOTE]),
        (with_unscored_vote(item_pb2.FAILURE_CAUSE_MISSING), []),
    ],
)
def test_an_item_is_listed_for_what_happened_to_it_and_an_error_is_never_a_failure(given, kinds):
    assert [kind for kind, _, _ in select([given]).kinds] == kinds


def test_rows_that_share_an_id_but_not_a_response_stay_apart():
    assert select([failed(1), failed(1, "tone", record={"response": "Ten days."})]).found == 2


@pytest.mark.usefixtures("room_for_100")
def test_rare_kinds_rubrics_and_locales_survive_a_flood_that_came_first():
    flood = [failed(number) for number in range(3000)]
    selection = select([*flood, split("a"), failed("b", "tone"), failed("c", record={"locale": "el"})])

    assert (len(selection.cases), selection.found) == (100, 3003)
    assert (Kind.SPLIT, 1, 1) in selection.kinds
    assert selection.rubrics == ["faithfulness", "tone"]
    assert selection.locales == ["el", "en"]


@pytest.mark.usefixtures("room_for_100")
def test_common_groups_share_the_room_evenly_and_are_drawn_from_the_whole_run():
    items = [failed(number, record={"locale": "en" if number < 2500 else "de"}) for number in range(3000)]
    cases = select(items).cases

    assert Counter(case.locale for case in cases) == {"en": 50, "de": 50}
    assert any(1250 < case.position <= 2500 for case in cases)


@pytest.mark.usefixtures("room_for_100")
def test_veto_failures_are_the_last_to_be_left_out():
    vetoed = [each for number in range(80) for each in (failed(number), failed(number, "safety"))]
    selection = select([*vetoed, *(failed(number) for number in range(80, 3000))])

    assert (Kind.VETO, 80, 80) in selection.kinds


@pytest.mark.parametrize("character", ["x", '"', "退"])
def test_the_file_can_be_emailed_however_long_the_text_is_once_escaped(write_report, character):
    text = character * 20_000
    record = {"input": text, "response": text, "reference": text, "context": [{"text": text}] * 3}
    path = write_report(report(), (failed(number, record=record) for number in range(400)))

    assert path.stat().st_size < 4_500_000
