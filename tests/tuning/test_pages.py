"""Tuning a kept suite's judge in the pages, and what the API says of it afterwards."""

import json

import pytest

from jurybox_proto.run_pb2 import RUN_STATE_RUNNING
from tests.support.team import RUBRIC, cases
from tests.support.waiting import wait_until
from tests.tuning.blind_spot import CURE, blind_judge, rewrite, rows
from tests.web.conftest import check_accessibility, open_page, shared_site  # noqa: F401
from tests.web.kept_suites import Kept, text_of

TUNED = f"{CURE}\n<b>Never</b> excuse it."


@pytest.fixture
def site(shared_site):  # noqa: F811
    shared_site.team.stand_in.models |= {"a": blind_judge, "b": lambda call: rewrite(TUNED)}
    return shared_site


@pytest.fixture
def kept(site):
    suite = Kept(site, rubrics=[RUBRIC | {"judges": ["a"]}], generator={"model": "b"})
    suite.add("cases", cases(4))
    suite.add("labels", rows())
    return suite


def start(kept, **fields):
    form = {"judge": json.dumps(["quality", "a"]), "rounds": "3", "max_calls": "3000", **fields}
    return kept.client.post("/tuning/new", params={"suite": kept.name}, data=form)


def finished(kept, **fields):
    run = start(kept, **fields).url.path.rpartition("/")[2]
    wait_until(lambda: kept.site.call("GetRun", run_id=run).run.state != RUN_STATE_RUNNING)
    return f"/tuning/{run}"


async def test_an_editor_tunes_a_judge_from_its_card_and_adopts_it(kept, open_page, check_accessibility):  # noqa: F811
    page = await open_page(f"/runs/{kept.see_through()}/judges", "editor")
    await page.get_by_role("link", name="Tune a judge").click()
    await check_accessibility(page)
    await page.get_by_role("button", name="Start tuning").click()
    await page.get_by_role("heading", name="The tuned prompt is better").wait_for()
    await page.get_by_text("<b>Never</b> excuse it.").first.wait_for()
    await check_accessibility(page)
    assert kept.yaml["rubrics"][0]["judges"] == ["a"]
    await page.get_by_role("button", name="Adopt the tuned prompt").click()
    await page.get_by_text("has taken the place of").wait_for()
    assert kept.yaml["rubrics"][0]["judges"] == ["a-tuned"]
    assert kept.yaml["judges"]["a-tuned"]["instructions"] == TUNED
    assert "Tuning a judge" in text_of(kept.get(""))  # among its latest runs


def test_score_and_a_cards_cells_leave_out_what_was_tuned_on(kept, site):
    kept.client.post(f"{finished(kept)}/adopt")
    run, rest = kept.see_through(), 90 - len(kept.yaml["judges"]["a-tuned"]["tuned_on"])
    cells = [
        {"rubric": "quality", "locale": "en", "judge": "a-tuned", "label": label, "vote": label}
        for label in ("pass", "fail")
    ]
    assert sum(site.call("ListItems", run_id=run, filter=cell).total_size for cell in cells) == rest
    (scored,) = site.call("Score", suite=kept.name, record={"input": "q", "response": "RUDE"}).rubrics
    assert (scored.label, scored.jury_errors.passing + scored.jury_errors.failing) == ("fail", rest)


def test_a_prompt_is_not_adopted_over_a_judge_that_has_changed_or_by_a_viewer(kept, site):
    address, viewer, suite = finished(kept), site.client("viewer"), kept.kept
    seen = text_of(viewer.get(address.replace("tuning", "runs")))
    assert ("The tuned prompt is better" in seen, "Adopt the tuned" in seen) == (True, False)
    suite.suite.judges["a"].model, suite.suite.judges["a"].instructions = "a", "Newer."
    site.call("SaveSuite", id=suite.id, etag=suite.etag, suite=suite.suite)
    assert kept.client.post(f"{address}/adopt").status_code == 409
    assert kept.yaml["rubrics"][0]["judges"] == ["a"]


def test_a_refused_form_keeps_what_was_typed_and_a_small_budget_can_be_raised(kept):
    refused = start(kept, rounds="99", max_calls="77")
    assert (refused.status_code, 'value="77"' in refused.text) == (400, True)
    assert "Must be between 1 and 20" in text_of(refused)
    paused = finished(kept, max_calls="77")
    assert "Go on with another budget" in text_of(kept.client.get(paused))
    assert finished(kept) == paused
