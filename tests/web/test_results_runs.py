"""Runs on the web: progress, cancel and resume, imports and trends."""

import asyncio
import json
import sys
from collections import Counter

import pytest
from playwright.async_api import expect

from jurybox_gateway.browsing.finding import ITEMS_SEARCHED
from tests.support.claim_judges import claim_judge
from tests.support.results_run import check_prompts, links, text_of
from tests.support.stand_in import echo_bot, error, truth_of
from tests.support.team import Team, cases, labelled
from tests.support.waiting import Gate, wait_until
from tests.support.writer import writer


@pytest.fixture(scope="module")
def site(shared_site):
    return shared_site


@pytest.fixture
def team(site, request):
    """A fresh suite of its own, on the module's server."""
    stand_in = site.team.stand_in
    stand_in.models, stand_in.calls = {"bot": echo_bot}, []
    site.team = Team(site.team.folder, stand_in)
    site.team.suite["name"] = request.node.name[5:40]
    return site.team


def settled_report(site, run):
    site.at_rest(run)
    return site.call("GetReport", run_id=run).report


async def test_with_no_runs_the_list_says_how_to_get_one(open_page, check_accessibility):
    page = await open_page("/runs", "editor")
    await expect(page.get_by_role("heading", name="No runs yet")).to_be_visible()
    await check_accessibility(page)
    await page.get_by_role("link", name="Import results").click()
    await check_accessibility(page)


async def test_a_run_is_followed_cancelled_and_resumed_without_a_call_twice(
    request, site, team, open_page, check_accessibility
):
    go_on = Gate()
    request.addfinalizer(go_on.open)

    async def held(call):
        if call is not team.stand_in.calls[0]:
            await go_on.opened()
        return echo_bot(call)

    team.stand_in.models["bot"] = held
    team.suite["models"]["bot"]["concurrency"] = 2
    command = asyncio.create_task(asyncio.to_thread(site.run))
    await asyncio.to_thread(wait_until, lambda: len(team.stand_in.calls) >= 3)
    page = await open_page("/runs", "editor")
    await page.get_by_role("link", name=team.suite["name"]).click()
    await expect(page.locator("[aria-live] [aria-current=step]")).to_contain_text("Collect responses")
    await expect(page.locator(".progress")).to_contain_text(" of 20")
    await check_accessibility(page)
    page.on("dialog", lambda dialog: dialog.accept())
    await page.get_by_role("button", name="Cancel").click()
    await expect(page.get_by_text("The run stops once")).to_be_visible()
    await asyncio.sleep(1.5)  # a worker hears of a cancel when it renews its lease
    go_on.open()
    await command
    await page.get_by_role("button", name="Resume").click()
    await expect(page.get_by_role("heading", name="16 of 20 cases pass everything")).to_be_visible()
    await check_accessibility(page)
    assert set(Counter((call.model, call.prompt) for call in team.stand_in.calls).values()) == {1}
    await page.get_by_role("link", name="Revision 1").click()
    await expect(page.get_by_text("This is revision 1")).to_be_visible()


def test_a_run_that_reached_its_cap_goes_on_with_a_higher_one(site, team):
    for model in team.suite["models"].values():
        model |= {"price": {"input": 1000, "output": 0}, "concurrency": 1}
    run, editor = site.run("--max-spend", 1), site.client("editor")
    paused = editor.get(f"/runs/{run}").text
    assert "spending cap of $1. Raise the cap to go on." in paused
    assert "Change the suite" in dict(links(paused, "/suites/find")).values()
    refused = editor.post(f"/runs/{run}/resume", data={"max_spend": "lots"})
    assert (refused.status_code, 'value="lots"' in refused.text) == (400, True)
    editor.post(f"/runs/{run}/resume", data={"max_spend": "100"})
    report = settled_report(site, run)
    assert (report.state, report.revision, report.rubrics[0].calibration.labelled) == ("finished", 2, 20)
    assert len(team.stand_in.calls_to("bot")) == 20
    assert "had already gone on" in editor.post(f"/runs/{run}/resume").text
    assert site.call("GetRun", run_id=run).run.revision == 2


def test_a_paused_run_of_the_generator_is_resumed_too(site, team):
    team.suite |= {"application": {"purpose": "Answers questions about leave"}, "generator": {"model": "a"}}
    del team.suite["cases"]
    team.stand_in.models["a"] = lambda call: error(401)
    site.jurybox("generate", team.save_suite(), "--count", 4, "--out", team.folder / "made")
    run, editor = site.call("ListRuns").runs[0].id, site.client("editor")
    assert "The run is paused" in editor.get(f"/runs/{run}").text
    team.stand_in.models["a"] = writer
    editor.post(f"/runs/{run}/resume")
    page = wait_until(lambda: "Wrote 4 of 4 cases" in (text := editor.get(f"/runs/{run}").text) and text)
    assert links(page, "/suites/find")


def test_a_waiting_run_leads_to_its_sample_and_a_withheld_one_names_no_command(site, team):
    team.write("labelled.jsonl", labelled(bad_every=99))
    run = site.run()
    page = site.client("editor").get(f"/runs/{run}").text
    assert (f"/review/{run}", "Start labelling") in links(page, "/review/")
    assert "All 20 labels pass" in page
    assert "Label the sample" in dict(links(page, "queue=sample")).values()
    assert "jurybox " not in text_of(page)
    assert not links(site.client("viewer").get(f"/runs/{run}").text, "/review")


def test_a_page_gives_no_step_that_needs_a_terminal(site, team):
    team.write("labelled.jsonl", labelled(bad_every=1))
    page = text_of(site.client("editor").get(f"/runs/{site.run()}").text)
    assert "label some, and add them to the suite as labelled responses" in page
    assert "calibration:" not in page


def test_a_trend_has_a_gap_for_a_withheld_rubric_and_marks_what_changed(site, team):
    site.run()
    site.run()
    team.write("cases.jsonl", cases(30))
    site.run()
    team.rubric["criteria"] = "The response is excellent."
    team.write("labelled.jsonl", labelled(bad_every=99))
    site.run()
    team.suite["targets"] = {"next": {"model": "bot"}}
    site.run()
    current, other = site.call("GetTrends", suite=team.suite["name"]).trends
    marks = [
        (each.gap, each.HasField("pass_rate"), each.cases_changed, each.rubric_changed)
        for each in current.points
    ]
    assert marks == [
        *[("", True, False, False)] * 2,
        ("", True, True, False),
        ("withheld", False, False, True),
    ]
    assert (other.target, len(other.points)) == ("next", 1)
    page = site.client("viewer").get("/trends").text
    chart = page.partition('<svg class="trend"')[2].partition("</svg>")[0]
    assert (chart.count("<circle"), chart.count('class="step"'), chart.count('class="no-rate"')) == (3, 1, 1)


def audited_rows():
    rows = [
        {"Question": f"q{n}", "response": f"<script>{n}</script> {'BAD' * (n % 3 == 0)}", "id": str(n)}
        for n in range(30)
    ]
    for n, row in enumerate(rows):
        label = {"pass": "good", "fail": "poor"}[truth_of(row["response"])]
        row |= {"human": {"r1": label, "r2": label, "r3": "good"}, "judges": {"j": label}}
        row |= {"chosen": "planted"} if n == 3 else {}
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_an_upload_is_audited_with_its_options_and_takes_no_labels(site):
    editor = site.client("editor")
    files, form = {"files": ("../votes.jsonl", audited_rows())}, {"columns": "input = Question"}
    refused = editor.post("/runs/import", files=files, data=form)
    assert refused.status_code == 400
    assert "votes.jsonl, line 1" in refused.text
    assert "input = Question</textarea>" in refused.text
    run = editor.post("/runs/import", files=files, data=form | {"options": "good, poor"}).url.path.split("/")[
        2
    ]
    report = settled_report(site, run)
    assert (report.suite, report.rubrics[0].judges[0].seated) == ("votes.jsonl", True)
    assert site.call("ListItems", run_id=run).total_size == report.rubrics[0].counts.cases == 29
    assert site.call("ListItems", run_id=run, filter={"disagreement": "reviewers"}).total_size == 9
    page = editor.get(f"/runs/{run}/items/0").text
    assert "<script>0" not in page
    assert "<script>0</script> BAD" in text_of(page)
    assert "<form" not in page


def test_the_list_of_runs_pages_and_narrows_to_a_suite(site):
    viewer, editor = site.client("viewer"), site.client("editor")
    form = {"name": "A & B", "columns": "input = Question", "options": "good, poor"}
    made = [
        editor.post("/runs/import", files={"files": ("v.jsonl", audited_rows())}, data=form).url.path
        for _ in range(3)
    ]
    assert [address for address, _ in links(viewer.get("/runs?suite=A+%26+B").text, "^/runs/r")] == made[::-1]
    first = site.call("ListRunSummaries", suite="A & B", page_size=2)
    second = site.call("ListRunSummaries", suite="A & B", page_size=2, page_token=first.next_page_token)
    assert [f"/runs/{each.run.id}" for each in (*first.summaries, *second.summaries)] == made[::-1]
    assert not second.next_page_token


def test_prompts_are_rebuilt_with_claims_guidance_and_retrieved_passages(site, team):
    (team.folder / "handbook.md").write_text("# Leave\n\nAn earlier answer to a question gives 25 days.")
    team.stand_in.models |= dict.fromkeys("abc", claim_judge)
    team.suite |= {"application": {"knowledge": ["handbook.md"]}}
    team.suite["judges"] = {"b": {"model": "b", "instructions": "Be strict."}}
    team.rubric["mode"] = "claims"
    shown = check_prompts(site, site.run(), range(-20, 20))
    assert len(shown) == 3 * 40
    assert all("25 days" in prompt and "<claims-" in prompt for _, prompt in shown)


def test_a_target_that_went_with_its_command_is_not_called_again(site, team):
    url = "http://127.0.0.1:{{port}}/ask"
    refusing = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "{{port}}"]
    http = {"url": url, "body": {"question": "{{input}}"}, "answer": "answer"}
    team.suite["targets"] = {"current": {"start": refusing, "http": http}}
    team.write("cases.jsonl", cases(2))
    run = site.run()
    refused = site.client("editor").post(f"/runs/{run}/resume")
    assert (refused.status_code, "runs only while" in refused.text) == (400, True)


async def test_a_search_reads_on_past_its_first_stretch(site, open_page):
    rows = [{"input": f"q{n}", "response": "r", "judges": {"j": "pass"}} for n in range(ITEMS_SEARCHED + 100)]
    rows[5]["input"] = rows[-1]["response"] = "a needle"
    files = {"files": ("many.jsonl", "".join(json.dumps(row) + "\n" for row in rows))}
    address = site.client("editor").post("/runs/import", files=files).url.path
    settled_report(site, address.split("/")[2])
    page = await open_page(f"{address}/items?text=NEEDLE", "viewer")
    await expect(page.locator("#items tbody tr")).to_have_count(2)
    await expect(page.locator("#paging")).to_contain_text("Searched 4,100 of 4,100 cases.")


def test_exported_pairs_keep_both_orders_and_are_audited_alike(site):
    rows = [
        {"input": f"q{n}", "response_a": "one", "response_b": "two", "human": {"r": side}}
        | {"judges": {"steady": {"ab": side, "ba": side}, "first": {"ab": "a", "ba": "b"}}}
        for n, side in enumerate("ab" * 8)
    ]
    editor = site.client("editor")

    def audit(name, content):
        address = editor.post("/runs/import", files={"files": (name, content)}).url.path
        return address, settled_report(site, address.split("/")[2]).rubrics

    address, rubrics = audit("pairs.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    assert "a wins 8 and b wins 8" in editor.get(address).text
    line = json.loads(editor.get(f"{address}/download/items.jsonl").text.splitlines()[0])
    assert (line["orders"]["first"], line["response_b"]) == ({"ab": "a", "ba": "b"}, "two")
    assert audit("again.csv", editor.get(f"{address}/download/results.csv").content)[1] == rubrics
