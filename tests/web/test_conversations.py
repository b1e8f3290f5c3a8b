"""Conversations in the pages: played ones, recorded histories, and setting them up."""

import pytest
from playwright.async_api import expect

from tests.conversations.parties import scripted
from tests.support.reference import reference_rows
from tests.support.results_run import check_prompts
from tests.support.team import RUBRIC

HISTORY = [
    {"role": "user", "content": "Where is <the> library?"},
    {"role": "assistant", "content": "Upstairs."},
]


@pytest.fixture
def site(shared_site):
    return shared_site


async def test_readers_see_which_turn_failed_and_reviewers_are_told_the_scope(
    site, open_page, check_accessibility
):
    team = site.team
    team.suite["rubrics"] = [RUBRIC | {"scope": "turn"}]
    team.write("cases.jsonl", [scripted("s", "one", "BAD", "three")])
    run = site.run()
    page = await open_page(f"/runs/{run}/items?text=BAD", "viewer")
    await page.get_by_role("link", name="s: one").click()
    await expect(page.locator(".turn-heading")).to_have_text(
        ["Application, turn 1", "Application, turn 2 Fails quality", "Application, turn 3"]
    )
    await page.get_by_text("Its vote on each turn").first.click()
    await expect(page.locator(".turn-vote .badge:visible")).to_have_text(["pass", "fail", "pass"])
    assert len(check_prompts(site, run, [0])) == 3 * 3
    await page.get_by_text("The prompt that it was sent on each turn").first.click()
    await expect(page.locator("p:visible", has_text="User message for turn")).to_have_count(3)
    await check_accessibility(page)
    page = await open_page(f"/review/{run}?queue=sample", "reviewer")
    await expect(page.locator("#scope")).to_contain_text("Label the worst of the application’s turns")
    await expect(page.locator(".judged")).to_have_text(["On s: one", "On s: BAD", "On s: three"])
    await check_accessibility(page)


@pytest.mark.parametrize("source", ["own", "mtrag"])
async def test_a_recorded_history_is_shown_in_the_report_and_on_the_items_page(site, open_page, source):
    row = {"input": "And its hours?", "history": HISTORY, "response": "None.", "human": "fail"}
    if source == "mtrag":
        rows = reference_rows("mtrag")
        row = next(row for row in rows if len(row["history"]) == 4 and set(row["human"].values()) == {"fail"})
    out = site.team.folder / source
    run = site.jurybox("audit", site.team.write("audit.jsonl", [row]), "--out", out, out=out).report["run_id"]
    page = await open_page(f"/runs/{run}/items/0", "viewer")
    report = await page.context.new_page()
    await report.set_content((out / "report.html").read_text())
    for turn in row["history"]:
        await expect(page.get_by_text(turn["content"][:80]).first).to_be_visible()
        await expect(report.locator(".case .conversation")).to_contain_text(turn["content"][:80])


async def test_a_scenario_is_set_up_by_hand_and_its_estimate_counts_every_turn(site, open_page):
    suite = {key: site.team.suite[key] for key in ("models", "targets")} | {
        "name": "talks",
        "rubrics": [RUBRIC],
    }
    kept = site.call("SaveSuite", suite=suite).kept
    page = await open_page(f"/suites/{kept.id}/cases/edit", "editor")
    await page.get_by_label("The user's message").fill("Hello")
    await page.get_by_text("Make it a conversation").click()
    await page.get_by_label("The user's goal").fill("Learn the leave rules.")
    await page.get_by_label("Most turns").fill("4")
    await page.get_by_role("button", name="Save the case").click()
    await expect(page.get_by_text("Goal: Learn the leave rules.")).to_be_visible()

    def calls():
        lines = site.call("EstimateSuite", id=kept.id, target="current").lines
        return {
            role: sum(line.calls for line in lines if line.role == role) for role in {n.role for n in lines}
        }

    before = calls()
    assert (before["target"], before["simulated user"]) == (4, 3)
    await page.goto(f"/suites/{kept.id}/rubrics/edit?name=quality")
    await page.get_by_label("Each turn").check()
    await page.get_by_role("button", name="Save the rubric").click()
    await page.wait_for_url("**/rubrics")
    assert calls()["judge"] == 4 * before["judge"]
