"""From an empty installation to a finished report, with nothing but a browser."""

import re

import pytest
from playwright.async_api import expect

from tests.support.stand_in import truth_of
from tests.web import labelling
from tests.web.setting_up import follow, press, set_up_and_run


def bot(call):
    """It fails one question in three."""
    return f"On {call.last_message}{' BAD' * (sum(call.last_message.encode()) % 3 == 0)}"


async def invited(owner, open_page, name):
    await owner.goto("/people")
    await owner.get_by_label("Name", exact=True).fill(name)
    await press(owner, "Make their link")
    link = re.search(r"http[^\"<\s]+/sign-in/[\w-]+", await owner.content())[0]
    page = await open_page(link, role=None)
    await press(page, re.compile("^Sign in"))
    return page


@pytest.fixture
def site(shared_server):
    return shared_server


async def test_an_owner_and_two_reviewers_get_from_nothing_to_a_report(site, open_page, check_accessibility):
    stand_in = site.team.stand_in
    stand_in.models["bot"] = bot
    owner = await open_page(site.owners_link, role=None)
    await owner.get_by_role("textbox").fill("Olive")
    await press(owner, re.compile("^Sign in"))
    await check_accessibility(owner)
    run = await set_up_and_run(owner, stand_in, cases=30, sample_size=14, reviewers=2)
    await expect(owner.get_by_text("No trustworthy answer yet")).to_be_visible()
    await check_accessibility(owner)

    ana, ben = [await invited(owner, open_page, name) for name in ("Ana", "Ben")]
    await labelling.start_from_inbox(ana)
    await check_accessibility(ana)
    seen = await labelling.label_all(ana)
    await labelling.start_from_inbox(ben)
    assert "Ana" not in await ben.locator("main").inner_text()
    wrong = {"pass": "fail", "fail": "pass"}[truth_of(seen[0])]
    await labelling.label(ben, wrong, note="I read the criteria another way.")
    assert await labelling.label_all(ben) == seen[1:]
    assert (await ben.goto(f"/runs/{run}")).status == 403

    await owner.goto(f"/runs/{run}/labelling")
    await expect(owner.get_by_text("I read the criteria another way.")).to_be_attached()
    await check_accessibility(owner)
    await labelling.start_from_inbox(owner)
    await expect(owner.get_by_text("I read the criteria another way.")).to_be_visible()
    await check_accessibility(owner)
    assert await labelling.label_all(owner) == seen[:1]

    await owner.goto(f"/runs/{run}")
    passing = sum(truth_of(bot(call)) == "pass" for call in stand_in.calls_to("bot")[-30:])
    await expect(owner.get_by_text(f"{passing} of 30 cases pass everything")).to_be_visible()
    await check_accessibility(owner)
    await follow(owner, "Judges")
    await expect(owner.locator(".judge.seated")).to_have_count(3)
    await check_accessibility(owner)
    (rubric,) = site.call("GetReport", run_id=run).report.rubrics
    assert (rubric.calibration.random, rubric.calibration.unresolved, rubric.reviewer_agreement.items) == (
        14,
        0,
        14,
    )
