import pytest
from playwright.async_api import expect

from tests.support.team import cases
from tests.support.waiting import wait_until


@pytest.fixture
def run(faulty, site):
    return site.run()


async def test_an_editor_finds_themes_opens_one_and_makes_cases(run, site, open_page, check_accessibility):
    page = await open_page(f"/runs/{run}", "editor")
    await page.get_by_role("link", name="What to fix").click()
    assert site.team.stand_in.calls_to("sorter") == []
    await page.get_by_role("button", name="Find themes with the model").click()
    await page.get_by_role("link", name="See what to fix").click()
    await expect(page.locator("#theme-1")).to_contain_text("Topic 0 has 30 of its 30 cases")
    await check_accessibility(page)
    await page.get_by_role("link", name="Open its 30 items").click()
    await expect(page.locator("#items li")).to_have_count(25)
    await check_accessibility(page)
    await page.get_by_label("How many to write").fill("lots")
    await page.get_by_role("button", name="Write new cases").click()
    await expect(page.get_by_role("alert")).to_contain_text("between 1 and")
    await expect(page.get_by_label("How many to write")).to_have_value("lots")
    await page.get_by_label("How many to write").fill("3")
    await page.get_by_role("button", name="Write new cases").click()
    await expect(page.get_by_role("heading", name="Wrote 3 cases")).to_be_visible()

    assert site.call("GetThemes", run_id=run).themes.failures == 55
    viewer = site.client("viewer")
    assert "Make cases" not in viewer.get(f"/runs/{run}/themes/1").text
    assert viewer.get(f"/runs/{run}/themes/download/themes.json").json()["failures"] == 55
    assert viewer.get(f"/runs/{run}/themes/9").status_code == 404
    assert viewer.post(f"/runs/{run}/themes", data={"way": "model"}).status_code == 403


def test_a_reviewers_note_reaches_the_model_and_votes_stay_hidden_while_they_label(faulty, site):
    faulty.write("cases.jsonl", cases(20, bad_every=1))
    run = site.run()
    desk = {"run_id": run, "kind": "QUEUE_KIND_SAMPLE", "reviewer": "Rita"}
    item = site.call("TakeItem", desk=desk).assignment
    site.call("GiveLabel", desk=desk, name=item.name, label="fail", note="It made the date up.")
    site.call("ReviseRun", run_id=run)
    wait_until(lambda: site.call("GetReport", run_id=run).report.revision == 2)
    assert site.jurybox("themes").status == 0
    (naming,) = faulty.stand_in.calls_to("sorter")
    assert naming.section("reviewer-note") == "It made the date up."
    editor = site.client("editor")
    folded, shown = (editor.get(f"/runs/{run}/themes/1", params={"reveal": each}).text for each in (0, 1))
    assert "19 of 20 rest only on the jury" in folded
    assert (folded.count("By the jury alone"), shown.count("By the jury alone")) == (0, 19)


def test_a_release_leads_to_the_themes_of_its_candidate(faulty, site):
    editor = site.client("editor")
    faulty.write("cases.jsonl", cases(10))
    faulty.suite["targets"]["next"] = {"model": "bot"}
    faulty.suite["release"] = {"baseline": "current", "candidate": "next"}
    site.jurybox("release", faulty.save_suite(), "--out", faulty.folder / "release")
    release = site.call("ListRuns").runs[0].id
    assert f"/runs/{release}/themes" in editor.get(f"/releases/{release}").text
    assert "Evaluation of <bdi>next</bdi>" in editor.get(f"/runs/{release}/themes").text
