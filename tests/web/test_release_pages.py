"""Releases in the web app."""

import hashlib

import pytest

from tests.releases.versions import adding, prepare
from tests.support.waiting import Gate, wait_until


async def test_an_editor_starts_a_release_and_a_reviewers_ruling_settles_it(
    team, stand_in, site, open_page, check_accessibility
):
    async def held_up(call):
        await go_on.opened()
        return adding("BAD <b>bold</b>", 3)(call)

    prepare(team).rubric["veto"] = True
    earlier = site.run()
    site.call("AdoptSuite", name="test")
    go_on, stand_in.models["bot2"] = Gate(), held_up
    page = await open_page("/releases/new?suite=test", "editor")
    await check_accessibility(page)
    await page.get_by_label("Baseline").select_option(f"run:{earlier}")
    await page.get_by_label("Prompt").check()
    await page.get_by_label("Note").fill("A friendlier tone")
    await page.get_by_label("Only cases with these tags").fill("nothing")
    await page.get_by_role("button", name="Start the release").click()
    assert "None of the 40 cases is selected" in await page.get_by_role("alert").inner_text()
    assert await page.get_by_label("Note").input_value() == "A friendlier tone"
    await page.get_by_label("Only cases with these tags").fill("")
    await page.get_by_role("button", name="Start the release").click()
    await page.locator("[aria-current=step]", has_text="Candidate").wait_for()
    await check_accessibility(page)
    go_on.open()
    await page.get_by_role("heading", name="Review: no trustworthy answer yet").wait_for()
    await check_accessibility(page)
    assert "BAD <b>bold</b>" in await page.locator("#vetoes").inner_text()
    assert len(stand_in.calls_to("bot")) == 40

    run = site.call("GetRun", run_id=page.url.rpartition("/")[2]).run
    name = {"run_id": run.children[1], "position": 2, "rubric": "quality"}
    site.call("GiveLabel", name=name, desk={"reviewer": "Rita"}, label="fail", note="It is really wrong.")
    site.call("ReviseRun", run_id=run.children[1])
    wait_until(lambda: site.call("GetReport", run_id=run.id).report.decision == "block")
    await page.reload()
    assert "Rita ruled fail: It is really wrong." in await page.locator("#vetoes").inner_text()
    viewer = site.client("viewer")
    record = viewer.get(f"/releases/{run.id}/download/record.jsonl").content
    assert b"It is really wrong." in record
    assert hashlib.sha256(b"".join(record.splitlines(keepends=True)[:-1])).hexdigest() in await page.content()
    assert viewer.get("/releases/new?suite=test").status_code == 403
    assert site.client("reviewer").get(f"/releases/{run.id}").status_code == 403


def test_a_release_at_its_cap_is_resumed_whole_and_revised_once_its_queue_is_empty(team, stand_in, site):
    prepare(team).rubric["veto"] = True
    stand_in.models["bot2"] = adding("BAD", 3)
    for model in team.suite["models"].values():
        model.update(price={"input": 100, "output": 0}, concurrency=1)
    out = team.folder / "out"
    paused = site.jurybox("release", team.save_suite(), "--max-spend", 0.2, "--out", out, out=out)
    assert (paused.status, paused.report["state"]) == (3, "paused")
    assert paused.report["cost"]["usd"] == pytest.approx(0.2, abs=0.03)  # calls in flight finish
    run, editor = paused.report["run_id"], site.client("editor")
    assert "spending cap" in editor.get(f"/releases/{run}").text
    assert editor.post(f"/runs/{run}/resume", data={"max_spend": "10"}).status_code == 200
    desk = {"run_id": site.at_rest(run).children[1], "reviewer": "Rita", "kind": "QUEUE_KIND_REVIEW"}
    assert (site.call("GetReport", run_id=run).report.state, len(stand_in.calls_to("bot"))) == (
        "waiting_for_labels",
        40,
    )
    while (step := site.call("TakeItem", desk=desk)).HasField("assignment"):
        site.call("GiveLabel", desk=desk, name=step.assignment.name, label="pass", note="It is harmless.")
    assert site.at_rest(run).revision == 3
    assert "Ship: the policy holds" in editor.get(f"/releases/{run}").text
