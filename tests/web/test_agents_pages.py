import re

from playwright.async_api import expect

from tests.agents.logs import FORMS
from tests.agents.test_retrieval import retrieving_team
from tests.support.team import cases, labelled
from tests.web.kept_suites import Kept, lines, text_of


async def test_each_count_of_retrieval_opens_its_items(site, open_page, check_accessibility):
    retrieving_team(site.team)
    page, client = await open_page(f"/runs/{site.run()}", "viewer"), site.client("viewer")
    await check_accessibility(page)
    links = await page.locator("#retrieval a").all()
    assert len(links) == 9
    for link in links:
        count = (await link.inner_text()).split()[0]
        assert re.search(rf'id="total">{count} item', client.get(await link.get_attribute("href")).text)
    await page.get_by_role("link", name="2 never retrieved").click()
    await expect(page.get_by_text("Source never retrieved")).to_have_count(2)


async def test_uploaded_traffic_is_scored_apart_from_the_golden_set_and_shows_its_steps(
    site, open_page, check_accessibility
):
    suite = Kept(site)
    suite.add("cases", cases(3))
    suite.add("labels", labelled())
    page = await open_page("/runs/traffic", "editor")
    await check_accessibility(page)
    log = {"name": "spans.json", "mimeType": "application/json", "buffer": lines(FORMS["spans"]).encode()}
    await page.get_by_label("Files").set_input_files(log)
    await page.get_by_label("The users’ locales").fill("en")
    await page.get_by_label("Also add").check()
    await page.get_by_role("button", name="Import").click()
    await expect(page.get_by_text("Read 1 conversation from 3 logged calls")).to_be_visible()
    await check_accessibility(page)
    assert (suite.kept.approved_cases, suite.kept.pending_cases) == (3, 1)
    await page.get_by_role("link", name="See the cost").click()
    await page.get_by_role("button", name="Start").click()
    await page.wait_for_url("**/runs/*")
    run = page.url.rpartition("/")[2]
    assert site.at_rest(run).has_finished
    overall = site.call("GetReport", run_id=run).report.overall
    assert (overall.cases, overall.passed) == (1, 1)
    assert "Called book With days: 2 Result L-7" in text_of(suite.client.get(f"/runs/{run}/items/0"))


def test_a_refused_upload_names_the_line_and_changes_nothing(site):
    suite = Kept(site)
    form = {"suite": suite.kept.id, "locale": "de"}
    refused = suite.client.post("/runs/traffic", data=form, files={"files": ("log.jsonl", "\n{oops")})
    assert refused.status_code == 400
    assert "log.jsonl, line 2" in text_of(refused)
    assert 'value="de"' in refused.text
    assert list(suite.kept.suite.targets) == ["current"]


def test_checks_on_tool_calls_are_made_in_the_form(site):
    suite = Kept(site)
    forms = {
        "tool_arguments": {"schemas": '{"book": {"required": ["day"]}}'},
        "permitted_tools": {"tools": "book\nlook"},
        "idempotency_keys": {"tools": "book", "key": "k"},
        "expected_calls": {"order": "any"},
    }
    for number, (kind, fields) in enumerate(forms.items(), 1):
        assert suite.post(f"/checks?kind={kind}", **fields).status_code == 200
        assert all(f'name="{name}"' in suite.get("/checks", number=number).text for name in fields)
    assert suite.yaml["checks"] == [
        {"kind": "tool_arguments", "schemas": {"book": {"required": ["day"]}}},
        {"kind": "permitted_tools", "tools": ["book", "look"]},
        {"kind": "idempotency_keys", "tools": ["book"], "key": "k"},
        {"kind": "expected_calls", "order": "any"},
    ]
