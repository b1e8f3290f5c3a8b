"""Two responses side by side."""

import pytest
from playwright.async_api import expect

from tests.releases.versions import adding, prepare
from tests.support.stand_in import vote
from tests.support.team import cases
from tests.web.labelling import label, shown_item
from tests.web.labelling_runs import history


async def test_a_pair_is_shown_blind_and_its_label_follows_the_response(site, open_page, check_accessibility):
    team = prepare(site.team)
    team.write("cases.jsonl", cases(8))
    team.suite |= {"calibration": None, "rubrics": [team.rubric | {"mode": "pairwise"}]}
    team.stand_in.models |= {"bot2": adding("Gladly.", *range(9)), "a": lambda call: vote("tie")}
    site.jurybox("release", team.save_suite(), "--out", team.folder / "out")
    page = await open_page("/review", "reviewer")
    await page.locator(".queue .primary").click()
    await expect(page.locator(".option bdi")).to_have_text(["A", "B", "Tie"])
    left, right = [await page.locator(f"#response-{side}").bounding_box() for side in "ab"]
    assert (left["y"], left["width"]) == pytest.approx((right["y"], right["width"]), abs=0.5)
    await check_accessibility(page)
    sides, stored = set(), []
    while item := await shown_item(page):
        side = "a" if "Gladly" in await page.locator("#response-a").inner_text() else "b"
        await label(page, side)
        sides.add(side)
        stored += [each.label for each in history(site, item)]
    assert (sides, stored) == ({"a", "b"}, ["b"] * 8)
    release, viewer = site.call("ListRuns").runs[0].id, site.client("viewer")
    pages = [
        viewer.get(f"/{area}/{release}/download/report.html?revision=1") for area in ("runs", "releases")
    ]
    assert (pages[0].status_code, pages[0].content) == (200, pages[1].content)
