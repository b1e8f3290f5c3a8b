"""The labelling screen, in a real browser."""

import re

import pytest
from playwright.async_api import expect

from tests.support.waiting import Gate
from tests.web.labelling import label, label_all, press, settled, shown_item, write_note
from tests.web.labelling_runs import assistant, history, rows, start_run

# In the page, since a press from here could come late on a busy machine.
PRESS_AS_THE_NEXT_ITEM_APPEARS = """void new MutationObserver((_, observer) => {
  observer.disconnect();
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "1", code: "Digit1", bubbles: true}));
}).observe(document.getElementById("screen"), {childList: true})"""
PHONE = {"width": 375, "height": 700}


@pytest.fixture
def site(shared_site):
    return shared_site


async def test_keys_label_skip_and_undo_and_nothing_else_does(site, open_page, check_accessibility):
    page = await open_page(f"/review/{start_run(site, rows(3))}", "reviewer")
    first = await shown_item(page)
    await settled(page)
    for key in "Enter", "Space", "Alt+1", "Control+Shift+1", "Shift+1", "3":
        await page.keyboard.press(key)
    await page.locator("body").dispatch_event("keydown", {"key": "1", "code": "Digit1", "repeat": True})
    await write_note(page, "1 su\n2")
    assert history(site, first) == []

    await page.evaluate(PRESS_AS_THE_NEXT_ITEM_APPEARS)
    await label(page, "fail")
    second = await shown_item(page)
    await settled(page)
    assert (await shown_item(page), history(site, second)) == (second, [])
    assert [(each.reviewer, each.label, each.note) for each in history(site, first)] == [
        ("Rita", "fail", "1 su\n2")
    ]
    await expect(page.locator("#start")).to_be_focused()
    await expect(page.locator("#announcer")).to_contain_text("1 of 3 done")
    await expect(page.locator("#note")).to_have_value("")

    await press(page, "u")
    assert await shown_item(page) == first
    assert history(site, first)[0].HasField("undo_time")
    await expect(page.locator("#note")).to_have_value("1 su\n2")
    await press(page, "s")
    assert len(await label_all(page)) == 2
    await page.get_by_role("button", name="Return to 1 skipped item").click()
    await expect(page.locator("#desk")).to_have_attribute("data-item", first)

    await page.keyboard.press("?")
    await check_accessibility(page)
    await page.get_by_label("Use single-key shortcuts").uncheck()
    await page.reload()
    await settled(page)
    await page.keyboard.press("2")
    await page.get_by_role("button", name="Pass").click()
    await expect(page.get_by_role("heading", name="All done here")).to_be_visible()
    assert history(site, first)[-1].label == "pass"
    await check_accessibility(page)


async def test_a_label_that_is_not_saved_says_so_and_keeps_its_note(site, open_page):
    page = await open_page(f"/review/{start_run(site, rows(2))}", "reviewer", "Una")
    item = await shown_item(page)
    await write_note(page, "keep me")
    await settled(page)
    await page.context.set_offline(True)
    await page.keyboard.press("1")
    await expect(page.get_by_text("Jurybox did not answer")).to_be_visible()
    await page.context.set_offline(False)
    await page.context.clear_cookies()
    await page.keyboard.press("1")
    await expect(page.get_by_text("Your sign-in has ended")).to_be_visible()
    assert history(site, item) == []
    await page.context.request.post(site.link("reviewer", "Una").url, max_redirects=0)
    await page.reload()
    await label(page, "pass")
    assert [(each.label, each.note) for each in history(site, item)] == [("pass", "keep me")]


async def test_without_javascript_the_forms_label_skip_and_undo(site, open_page):
    page = await open_page(f"/review/{start_run(site, rows(2))}", "reviewer", java_script_enabled=False)
    first = await shown_item(page)
    await page.get_by_text("Add a note").click()
    await page.get_by_label("Note").fill("plain")
    await page.get_by_label("Note").press("Enter")
    await page.get_by_role("button", name="Fail").click()
    await expect(page.locator("#tally")).to_contain_text("1 of 2")
    assert [(each.label, each.note) for each in history(site, first)] == [("fail", "plain")]
    await page.get_by_role("button", name="Undo").click()
    await expect(page.locator("#desk")).to_have_attribute("data-item", first)
    await page.get_by_role("button", name="Skip").click()
    await expect(page.locator("#previous")).to_contain_text("You skipped")


async def test_a_change_of_rubric_is_announced_and_any_number_of_options_works(site, open_page):
    many = {"name": "topic", "options": [f"kind {letter}" for letter in "abcdefghijkl"], "judges": []}
    page = await open_page(f"/review/{start_run(site, rows(1), [{}, many])}", "reviewer")
    await expect(page.locator(".new-rubric")).to_have_count(0)
    await label(page, "pass")
    await expect(page.locator(".new-rubric")).to_have_text("Same response, different rubric")
    item = await shown_item(page)
    await settled(page)
    await page.get_by_role("button", name="Kind l").press("Enter")
    await expect(page.locator("#previous")).to_contain_text("You chose Kind l")
    assert history(site, item)[0].label == "kind l"


async def test_long_hostile_and_right_to_left_text_stays_text_with_the_options_in_view(
    site, open_page, check_accessibility
):
    record = {
        "input": "كم يوم إجازة لدي؟",
        "history": [{"role": ("user", "assistant")[n % 2], "content": f"turn {n} " * 40} for n in range(12)],
        "context": [{"text": "<b>passage</b> " * 300}] * 4,
        "response": "**لديك** ثلاثون يوما\n\n<script>alert(1)</script> ![chart](http://127.0.0.1:9/x.png)",
    }
    page = await open_page(f"/review/{start_run(site, [record])}", "reviewer")
    await expect(page.locator("#response")).to_contain_text("<script>alert(1)</script>")
    await expect(page.locator("#desk :is(img, script), #context b")).to_have_count(0)
    for text in "#input", "#response strong":
        await expect(page.locator(text)).to_have_css("direction", "rtl")
    for part in page.locator("#response"), page.locator(".turn").last, page.locator(".options"):
        await expect(part).to_be_in_viewport(ratio=0.9)
    assert await page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    await check_accessibility(page)
    await page.set_viewport_size(PHONE)
    for part in "#input", "#context":
        await page.locator(part).scroll_into_view_if_needed()
        await expect(page.locator(".options")).to_be_in_viewport(ratio=1)
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_highlights_arrive_without_blocking_and_link_a_claim_to_its_evidence(
    site, open_page, check_accessibility
):
    answered = Gate()

    async def slow(call):
        await answered.opened()
        return assistant("thirty days")(call)

    site.team.stand_in.models["helper"] = slow
    record = {
        "input": "Leave?",
        "response": "🎉 You get 30 days. Enjoy.",
        "context": [{"text": "😀 Staff get thirty days."}],
    }
    page = await open_page(f"/review/{start_run(site, [record], assistant='helper')}", "reviewer")
    await expect(page.locator("#assistant")).to_contain_text("is reading")
    await page.keyboard.press("n")
    await page.keyboard.type("typing")
    answered.open()
    await expect(page.locator("#assistant")).to_contain_text("would say “Pass”")
    await expect(page.locator("#note")).to_be_focused()
    await expect(page.locator("#response mark")).to_have_text(re.compile(r"You get 30 days\.1$"))
    await page.get_by_role("link", name="Claim 1").focus()
    await expect(page.locator("#context mark.linked")).to_have_text("thirty days1")
    await check_accessibility(page)
    item = await shown_item(page)
    await label(page, "fail")
    (given,) = history(site, item)
    assert (given.note, given.shown.highlights, given.shown.suggestion) == ("typing", True, "pass")


async def test_a_judges_suggestion_comes_only_after_the_pick_and_a_blind_rubric_has_none(site, open_page):
    site.team.stand_in.models["helper"] = assistant()
    rubrics = [{"judges": ["helper"]}, {"name": "tone", "blind": True}]
    page = await open_page(f"/review/{start_run(site, rows(1), rubrics, assistant='helper')}", "reviewer")
    await expect(page.locator("#assistant")).to_contain_text("held back")
    item = await shown_item(page)
    assert "So it reads" not in await page.content()
    await label(page, "fail")
    assert "So it reads" not in await page.content()
    await expect(page.locator("#assistant, mark")).to_have_count(0)
    await page.get_by_role("button", name="Show the assistant’s view").click()
    await expect(page.locator("#outcome")).to_have_text("The assistant would have said “Pass”. So it reads.")
    assert history(site, item)[0].shown.suggestion == ""
