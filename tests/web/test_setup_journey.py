"""From an empty installation to a started run, in a browser."""

from playwright.async_api import expect

from tests.support.waiting import wait_until
from tests.web import setting_up as steps
from tests.web.setting_up import fill, follow, press

KEY = "canary-key-456"


async def test_an_owner_sets_a_suite_up_and_starts_it_on_accessible_pages(
    open_page, site, stand_in, check_accessibility
):
    steps.let_write(stand_in, "a")
    page = await open_page("/")
    await check_accessibility(page)
    await follow(page, "Set up your first suite")
    await check_accessibility(page)
    await steps.describe(page, locales="en, de")
    await steps.upload_documents(page)
    await expect(page.get_by_role("listitem").filter(has_text="leave.md")).to_contain_text("2 passages")
    await check_accessibility(page)
    await follow(page, "Continue")
    await check_accessibility(page)

    await steps.connect_target(page, stand_in, key=KEY)
    await expect(page.locator("#answer")).to_contain_text("On Hello")
    await expect(page.locator("pre")).to_contain_text("chat.completion")
    await check_accessibility(page)
    await follow(page, "Continue")
    await steps.add_model(page, stand_in, "a", price=1, output_price=2)
    await steps.add_model(page, stand_in, "b")
    await steps.add_model(page, stand_in, "c")
    await page.get_by_label("Assists reviewers").select_option("c")
    await check_accessibility(page)
    await press(page, "Save and continue")

    await follow(page, "Write cases with a model")
    await fill(page, count=12)
    await expect(page.locator("#estimate")).to_contain_text("5 calls to a")
    await check_accessibility(page)
    await press(page, "Start writing")
    await expect(page.get_by_role("heading", name="12 new cases")).to_be_visible()
    await check_accessibility(page)
    await follow(page, "Review the cases")
    await page.locator("[name=names]").first.check()
    await check_accessibility(page)
    await press(page, "Reject ticked")
    await press(page, "Approve all 11 pending")
    await follow(page, "Coverage")
    await check_accessibility(page)
    await follow(page, "Rubrics")

    await page.get_by_label("Task relevance").check()
    await check_accessibility(page)
    await press(page, "Add the ticked rubrics")
    await follow(page, "Edit task_relevance")
    await check_accessibility(page)
    await page.get_by_role("checkbox", name="c", exact=True).uncheck()
    await press(page, "Save the rubric")
    await press(page, "Add a hard check")
    await fill(page, patterns="[TODO]")
    await check_accessibility(page)
    await press(page, "Save the check")
    await fill(page, sample_size=4, reviewers=2)
    await press(page, "Save and continue")
    await expect(page.get_by_role("row", name="b judge").first).to_contain_text("unknown")
    await check_accessibility(page)

    run = await steps.start_run(page)
    suite = site.call("GetSuite", name="HR assistant").kept.suite
    assert (suite.assistant, suite.reviewers, suite.rubrics[0].judges) == ("c", 2, ["a", "b"])
    assert site.call("GetRun", run_id=run).run.cases == 11
    wait_until(lambda: len(stand_in.calls_to("bot")) == 12)
    assert {call.headers["Authorization"] for call in stand_in.calls_to("bot")} == {f"Bearer {KEY}"}
    await page.goto("/suites")
    await follow(page, "HR assistant")
    await check_accessibility(page)
    await follow(page, "Edit as YAML")
    await check_accessibility(page)
    assert "preset: task_relevance" in await page.locator("textarea").input_value()


async def test_a_file_with_its_own_column_names_is_asked_about_and_chosen_only_once(
    open_page, site, check_accessibility
):
    page = await open_page("/")
    await steps.describe(page)
    await follow(page, "Cases")
    await follow(page, "Import a file")
    rows = "".join(f"Frage {n}?;Antwort {n};x\n" for n in range(60))
    await page.locator("[type=file]").set_input_files(steps.a_file("f.csv", f"Frage;Antwort;Notiz\n{rows}"))
    await page.get_by_role("button", name="Import").click()
    await page.get_by_label("Antwort").select_option("reference")
    await page.get_by_role("button", name="Import").click()
    await expect(page.get_by_role("alert")).to_contain_text("Say below which it is.")
    await check_accessibility(page)
    await page.get_by_label("Frage").select_option("input")
    await press(page, "Import")
    await expect(page.get_by_text("Added 60 cases")).to_be_visible()

    await follow(page, "Next")
    await page.get_by_label("Tick all on this page").check()
    await press(page, "Reject ticked")
    await follow(page, "Frage 59?")
    await expect(page.locator("[name=reference]")).to_have_value("Antwort 59")
    await check_accessibility(page)
    listed = site.call("ListGolden", query={"suite": "HR assistant"})
    assert (listed.states["approved"], listed.states["rejected"]) == (50, 10)
    assert listed.entries[0].record.fields == {"Notiz": "x"}
