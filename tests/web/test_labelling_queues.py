"""The inbox, several reviewers, the review queue and a run's Labelling tab."""

import re

import pytest
from playwright.async_api import expect

from jurybox_proto.run_pb2 import RUN_STATE_FINISHED
from tests.support.stand_in import fair_judge, truth_of, vote
from tests.support.team import fill_sheet, labelled, read_sheet
from tests.support.writer import writer
from tests.web.kept_suites import Kept, text_of
from tests.web.labelling import label, label_all, settled, shown_item
from tests.web.labelling_runs import history, label_sample, rows, start_run


@pytest.fixture
def site(shared_site):
    return shared_site


async def test_the_inbox_leads_to_the_chosen_language_and_shows_no_results(
    site, open_page, check_accessibility
):
    records = [*rows(2), {"input": "Urlaub?", "response": "Dreißig Tage.", "locale": "de"}]
    run = start_run(site, records)
    page = await open_page("/review", "reviewer")
    await expect(page.locator(".queue").first).to_contain_text(re.compile(r"3 items\s+about 2 minutes"))
    assert "secret-target" not in await page.content()
    await check_accessibility(page)
    await page.get_by_label("Language").select_option("de")
    await page.get_by_role("button", name="Show").click()
    await page.get_by_role("link", name="Start").first.click()
    assert await label_all(page) == ["Dreißig Tage."]
    await page.goto("/review?locale=de")
    await expect(page.get_by_role("heading", name="Nothing waits in your choice")).to_be_visible()
    assert site.client("reviewer").get(f"/runs/{run}/labelling").status_code == 403
    assert site.client("viewer").get(f"/review/{run}").status_code == 403
    assert site.client("reviewer").get("/review/r0").status_code == 404


async def test_two_reviewers_are_blind_to_each_other_and_a_third_person_adjudicates(
    site, open_page, check_accessibility
):
    run = start_run(site, rows(1), reviewers=2)
    ann, bob, cat = [
        await open_page(f"/review/{run}?queue=sample", "reviewer", name) for name in ("Ann", "Bob", "Cat")
    ]
    await expect(cat.get_by_role("heading", name="Others have the last items")).to_be_visible()
    item = await shown_item(ann)
    await label(ann, "pass", "Polite enough")
    await bob.reload()
    assert not re.search("Polite enough|Ann", await bob.content())
    await label(bob, "fail", "Too curt")

    await cat.goto(f"/review/{run}?queue=adjudication")
    await expect(cat.locator(".background li")).to_have_text(
        [re.compile(r"Pass\s+Ann\s+Polite enough"), re.compile(r"Fail\s+Bob\s+Too curt")]
    )
    await check_accessibility(cat)
    await label(cat, "fail")
    assert [(each.reviewer, each.label, each.adjudicates) for each in history(site, item)][2] == (
        "Cat",
        "fail",
        True,
    )
    await ann.keyboard.press("u")
    await expect(ann.locator("#problem")).to_contain_text("adjudicated since")

    viewer = await open_page(f"/runs/{run}/labelling", "viewer")
    await expect(viewer.locator(".agreement")).to_contain_text("agree 0% of the time, on 1 shared item")
    await viewer.get_by_text("suggests that the wording is unclear").click()
    await expect(viewer.get_by_text("Too curt")).to_be_visible()
    await expect(viewer.locator("#standing form, #import")).to_have_count(0)


async def test_the_tab_follows_the_labels_and_the_waiting_run_goes_on(site, open_page, check_accessibility):
    run = start_run(site, rows(40), sample_size=16)
    owner = await open_page(f"/runs/{run}/labelling")
    await expect(owner.get_by_text("The run is waiting for labels")).to_be_visible()
    label_sample(site, run, most=15)
    await expect(owner.locator(".samples")).to_contain_text("15 of 16")
    await expect(owner.locator(".samples .badge")).to_have_text(["Promising"] * 3)
    await check_accessibility(owner)
    assert len(await label_all(await open_page(f"/review/{run}?queue=sample", "reviewer", "Sam"))) == 1
    await expect(owner.locator(".samples .badge")).to_have_text(["Eligible"] * 3)
    assert site.at_rest(run).state == RUN_STATE_FINISHED
    await owner.get_by_role("button", name=re.compile(r"Draw \d+ more")).click()
    await expect(owner.locator(".samples")).to_contain_text("step 2")


async def test_a_veto_ruling_needs_a_note_and_an_editor_keeps_the_mistake(
    site, open_page, check_accessibility
):
    def lenient(call):
        missed = re.fullmatch(r"answer \d+ BAD", call.section("response"))
        return vote("pass", "Looks fine to me.") if missed else fair_judge(call)

    site.team.stand_in.models["helper"] = lenient
    run = start_run(
        site,
        rows(14, bad_every=1),
        [{"veto": True, "judges": ["a", "b", "helper"]}],
        labelled(),
        sample_size=10,
    )
    label_sample(site, run)
    site.at_rest(run)
    reviewer = await open_page(f"/review/{run}?queue=review", "reviewer")
    await expect(reviewer.locator(".background")).to_contain_text("can stop a release")
    assert not re.search("Looks fine|jury|overturn", await reviewer.locator("main").inner_text())
    assert "Looks fine" not in await reviewer.content()

    page = await open_page(f"/review/{run}?queue=review", "editor")
    item = await shown_item(page)
    await expect(page.get_by_text("Looks fine to me.")).to_be_hidden()
    await page.get_by_text("judges’ votes").click()
    await expect(page.get_by_text("Looks fine to me.")).to_be_visible()
    await settled(page)
    await page.keyboard.press("2")
    await expect(page.get_by_text("write your reason first")).to_be_visible()
    await check_accessibility(page)
    await page.keyboard.type("It is wrong.")
    await page.keyboard.press("Escape")
    await label(page, "fail")
    assert history(site, item)[0].note == "It is wrong."
    await page.get_by_role("button", name="Keep as a test for helper").click()
    await expect(page.locator("#outcome")).to_contain_text("its 1 regression item")
    await page.get_by_role("button", name="Keep as a golden case").click()
    await expect(page.locator("#outcome")).to_contain_text("golden set")

    await page.goto(f"/runs/{run}/labelling")
    revision = site.at_rest(run).revision
    await page.get_by_role("button", name="Update the report").click()
    await expect(page.get_by_text("The report is being updated")).to_be_visible()
    assert site.at_rest(run).revision == revision + 1


async def test_planted_failures_are_labelled_like_any_item(site, open_page):
    site.team.stand_in.models["writer"] = writer
    run = start_run(site, rows(60, bad_every=99), sample_size=10, generator={"model": "writer"})
    label_sample(site, run)
    site.at_rest(run)
    page = await open_page(f"/runs/{run}/labelling", "editor")
    page.on("dialog", lambda dialog: dialog.accept())
    await page.get_by_role("button", name="Plant failures").click()
    await page.locator("#response").wait_for()
    assert "plant" not in (await page.locator("main").inner_text()).lower()
    label_sample(site, (await shown_item(page)).split("/")[0], most=19)
    await label_all(page)
    await page.get_by_role("link", name="See how the judges stand").click()
    await expect(page.locator(".samples")).to_contain_text("20 passing and 10 failing")


def test_a_model_that_was_chosen_after_the_run_plants_its_failures(site):
    site.team.stand_in.models["writer"] = writer
    kept = Kept(site)
    heuristic = {"judges": {"long": {"heuristic": "length"}}, "models": {}, "sample_size": 10}
    alone, run = (
        start_run(site, rows(60, bad_every=99), [{"judges": ["long"]}], **heuristic, **named)
        for named in ({}, {"name": kept.name})
    )
    refused = kept.client.post(f"/runs/{alone}/labelling/plant", data={"rubric": "quality"})
    assert (refused.status_code, "The suite has no model to write them" in refused.text) == (400, True)

    label_sample(site, run)
    site.at_rest(run)
    standing = text_of(kept.client.get(f"/runs/{run}/labelling"))
    assert "Planting some is the quickest way." in standing
    assert "Not tested yet –" in standing
    kept.post("/connect/model", name="writer", **site.team.model("writer"))
    kept.post("/connect", writer="writer")
    planting = kept.client.post(f"/runs/{run}/labelling/plant", data={"rubric": "quality"}).url.path
    site.at_rest(planting.rpartition("/")[2])
    assert site.call("ListQueues", reviewer="Sam", run_id=run).queues[0].open == 20


def test_a_judge_that_its_probes_fooled_is_shown_so(site):
    def likes_length(call):
        return vote("pass") if len(call.section("response")) > 40 else fair_judge(call)

    site.team.stand_in.models["soft"] = likes_length
    run = start_run(
        site, rows(4), [{"judges": ["soft"]}], labelled(), models={"soft": site.team.model("soft")}
    )
    assert "Fooled by probes" in site.client("viewer").get(f"/runs/{run}/labelling").text


def test_a_sheet_goes_out_and_comes_back_whole_or_not_at_all(site, tmp_path):
    run = start_run(site, rows(12))
    editor, here, sheet = site.client("editor"), f"/runs/{run}/labelling", tmp_path / "sheet.csv"

    def export(items, suffix="csv"):
        return editor.get(f"{here}/sheet", params={"items": items, "suffix": suffix})

    def send(reviewer="Dee"):
        return editor.post(
            f"{here}/import", data={"reviewer": reviewer}, files={"sheet": ("mine.csv", sheet.read_bytes())}
        )

    assert "no labels to export" in export("labels").text
    assert export("sample", "xlsx").content.startswith(b"PK")
    for junk in "notes.pdf", "broken.xlsx":
        refused = editor.post(f"{here}/import", files={"sheet": (junk, b"\x00\xff")})
        assert (refused.status_code, f">{junk}" in refused.text) == (400, True)
    sheet.write_bytes(export("sample").content)
    fill_sheet(sheet, lambda row: "maybe" if row["response"] == "answer 7" else "pass")
    refused = send()
    assert (refused.status_code, 'value="Dee"' in refused.text) == (400, True)
    assert re.search(r">mine\.csv, row \d+: .*maybe", refused.text)
    fill_sheet(sheet)
    assert "Say who labelled it" in send(reviewer="").text
    assert "Stored 12 labels" in send().text
    sheet.write_bytes(export("labels").content)
    assert [row["human.Dee"] == truth_of(row["response"]) for row in read_sheet(sheet)] == [True] * 12
    assert site.client("viewer").post(f"{here}/revise").status_code == 403


async def test_labels_that_a_new_wording_set_aside_can_be_brought_back(site, open_page):
    label_sample(site, start_run(site, rows(12), name="reworded"))
    run = start_run(site, rows(13), [{"criteria": "It is fine."}], name="reworded")
    page = await open_page(f"/runs/{run}/labelling", "editor")
    await expect(page.get_by_text("12 labels are set aside")).to_be_visible()
    await page.get_by_role("button", name="bring them back").click()
    await expect(page.get_by_text("Brought back 12 labels.")).to_be_visible()
