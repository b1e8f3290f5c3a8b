"""Finding a run's items, and reading why each was given its label."""

import csv
import io
import json
import re
from contextlib import closing
from itertools import product

import pytest
from playwright.async_api import expect

from tests.support.results_run import check_prompts, links, make_varied, text_of
from tests.support.site import Site
from tests.support.team import labelled
from tests.web.labelling_runs import label_sample, rows, start_run


@pytest.fixture(scope="module")
def site(shared_site):
    return shared_site


@pytest.fixture(scope="module")
def run(site):
    make_varied(site.team)
    return site.run()


@pytest.fixture(scope="module")
def begun(site):
    """A run with a jury, whose sample a reviewer has begun."""
    run = start_run(site, rows(30), calibration=labelled(), sample_size=10)
    label_sample(site, run, most=1)
    return run


@pytest.fixture(scope="module")
def editor(site):
    return site.client("editor")


def every_item(site, run, page_size=200, **request):
    items, token = [], ""
    while True:
        page = site.call("ListItems", run_id=run, page_size=page_size, page_token=token, **request)
        items += page.items
        if not (token := page.next_page_token):
            return items


def places(items):
    return [(each.item.position, each.item.rubric) for each in items]


def check_counts(client, run, kind_of=lambda link: link):
    """Of the links that are of one kind, the last is followed."""
    counts = [link for link in links(client.get(f"/runs/{run}").text, r"/items\?") if link[1][0].isdigit()]
    cells = links(client.get(f"/runs/{run}/judges").text, "judge=")
    for address, text in {kind_of(link): link for link in counts + cells}.values():
        total = re.search(r'id="total">(\d+) items?(?: of (\d+))?', client.get(address).text)
        of_cases = "case=" in address or "check=" in address
        assert text.split()[0] == ((total[2] or total[1]) if of_cases else total[1]), address
    return " ".join(address for address, _ in counts), cells


def test_every_count_and_every_cell_opens_as_many_items_as_it_says(editor, run):
    addresses, cells = check_counts(editor, run)
    for met in "case=passed", "case=unanswered", "status=split", "check_status=unscored", "tag=persona":
        assert met in addresses
    assert len(cells) == 2 * 2 * 3 * 2


def test_the_counts_hold_on_postgresql_too(team, postgres):
    def query_of(link):
        return re.sub(r"\b(rubric|locale|judge|tag|check)=[^&]*", r"\1", link[0])

    make_varied(team)
    with closing(
        Site(team, JURYBOX_DATABASE_URL=postgres.new_database(), JURYBOX_ALLOWED_HOSTS="127.0.0.1")
    ) as site:
        run = site.run()
        assert all(check_counts(site.client("viewer"), run, query_of))
        assert len(every_item(site, run, 3, filter={"text": "αδεια"})) == 6
        assert every_item(site, run, filter={"disagreement": "reviewers"}) == []


def test_a_cell_opens_labelled_items_from_outside_the_run(site, editor, run):
    cell = {"judge": "a", "rubric": "quality", "locale": "de", "label": "fail", "vote": "fail"}
    items = [each.item for each in every_item(site, run, filter=cell)]
    failing = {row["response"] for row in labelled() if "BAD" in row["response"]}
    assert {item.record.response for item in items} == failing
    page = text_of(editor.get(f"/runs/{run}/items/{items[0].position}").text)
    assert "from outside this run" in page
    assert items[0].record.response in page


@pytest.mark.parametrize("wanted", [{}, {"outcome": "failed"}, {"text": "bad"}])
def test_pages_of_any_size_hold_each_item_once(site, run, wanted):
    for size, blind in product((1, 7), (False, True)):
        request = {"filter": wanted, "blind": blind}
        assert (
            places(every_item(site, run, size, **request)) == places(every_item(site, run, **request)) != []
        )


def test_a_search_ignores_case_and_accents_and_needs_every_word(site, run):
    def found(text):
        return {each.item.record.id for each in every_item(site, run, filter={"text": text})}

    assert found("αδεια") == {"17", "34", "51"}
    assert found("secret BAD") == {"35"}
    assert found("%") == found("\0") == set()


@pytest.mark.parametrize(
    "query", ["outcome=good", "page=nonsense", "page=99999999999.", "rubric=%00", "revision=99999999999"]
)
def test_a_wrong_address_is_refused_in_words(editor, run, query):
    assert editor.get(f"/runs/{run}/items?{query}").status_code == 400


@pytest.mark.parametrize("path", ["items/60", "items/-999", "items?revision=9"])
def test_what_the_run_lacks_is_not_found(editor, run, path):
    assert editor.get(f"/runs/{run}/{path}").status_code == 404


def test_each_vote_has_the_prompt_that_its_judge_was_sent(site, run):
    assert len(check_prompts(site, run, range(-40, 60))) > 500


def test_votes_are_folded_only_where_the_sample_is_needed_or_begun(site, editor):
    def folded(run):
        pages = editor.get(f"/runs/{run}/items").text, editor.get(f"/runs/{run}/items/0").text
        return "Awaits its label" in pages[0], "show its votes" in pages[1]

    seated = start_run(site, rows(6), calibration=labelled())
    assert folded(seated) == (False, False)
    assert len(links(editor.get(f"/runs/{seated}/items?outcome=failed").text, r"/items/\d")) == 3
    label_sample(site, seated, most=1)
    assert folded(seated) == folded(start_run(site, rows(6))) == (True, True)


def test_filtering_by_a_vote_does_not_give_away_an_item_that_awaits_its_label(site, editor, begun):
    run = begun
    failed = every_item(site, run, filter={"outcome": "failed"})
    awaiting = {each.item.position for each in failed if each.awaits_label and each.item.rubric == "quality"}
    assert awaiting

    def listed(query):
        found = links(editor.get(f"/runs/{run}/items?rubric=quality&{query}").text, r"/items/\d")
        return {int(address.rpartition("/")[2]) for address, _ in found}

    assert listed("outcome=failed").isdisjoint(awaiting)
    assert listed("case=failed").isdisjoint(each.item.position for each in failed if each.awaits_label)
    assert listed("outcome=failed&reveal=1") >= awaiting


async def test_votes_on_an_item_that_awaits_its_label_take_a_deliberate_click(
    site, begun, open_page, check_accessibility
):
    run = begun
    awaiting = next(
        each.item for each in every_item(site, run, filter={"rubric": "quality"}) if each.awaits_label
    )
    page = await open_page(f"/runs/{run}/items?rubric=quality")
    row = page.locator("tr", has=page.locator(f'a[href$="/items/{awaiting.position}"]'))
    await expect(row.locator(".badge")).to_have_text(["Awaits its label"])
    await check_accessibility(page)
    await row.get_by_role("link").click()
    card = page.locator("section", has=page.get_by_role("heading", name="quality"))
    await expect(card.get_by_text("decided by the jury")).to_be_hidden()
    await card.get_by_text("show its votes").click()
    await expect(card.get_by_text("decided by the jury")).to_be_visible()


def test_the_downloads_are_the_files_that_the_command_writes(site, run):
    viewer = site.client("viewer")
    for name in "report.html", "report.json", "items.jsonl":
        written = (site.team.folder / "site-out" / name).read_bytes()
        assert viewer.get(f"/runs/{run}/download/{name}?revision=1").content == written
    results = csv.DictReader(
        io.StringIO(viewer.get(f"/runs/{run}/download/results.csv?revision=1").content.decode("utf-8-sig"))
    )
    lines = map(json.loads, written.decode().splitlines())
    assert [(row["id"], row["result"]) for row in results] == [
        (line["id"], line["label"] or "") for line in lines
    ]
    assert viewer.get(f"/runs/{run}/download/results.xlsx").content.startswith(b"PK")


def test_a_viewer_changes_nothing_and_a_reviewer_sees_no_results(site, run):
    viewer, reviewer = site.client("viewer"), site.client("reviewer")
    assert "<form" not in viewer.get(f"/runs/{run}/items/4").text
    for path in "cancel", "resume", "items/4/label", "items/4/regression", "items/4/golden":
        assert viewer.post(f"/runs/{run}/{path}", data={"judge": "a"}).status_code == 403
    for path in "", "/judges", "/items", "/items/4", "/download/items.jsonl", "/progress/bar":
        assert reviewer.get(f"/runs/{run}{path}").status_code == 403


async def test_an_editor_overrides_a_split_and_keeps_what_it_showed(
    site, run, open_page, check_accessibility
):
    split = next(
        each.item
        for each in every_item(site, run, filter={"status": "split", "rubric": "quality"}, blind=True)
    )
    page = await open_page(f"/runs/{run}/items/{split.position}", "editor")
    card = page.locator("section", has=page.get_by_role("heading", name="quality"))
    await expect(card).to_contain_text("It is moot.")
    await expect(card.get_by_text("I would rather not say.")).to_be_visible()
    await card.get_by_text("Give your own label").click()
    await expect(card.locator("input:checked")).to_have_count(0)
    await check_accessibility(page)
    await card.get_by_label("fail", exact=True).check()
    await card.get_by_label("Note").fill("<b>Wrong</b> amount")
    await card.get_by_role("button", name="Save the label").click()
    history = card.locator("li", has_text="<b>Wrong</b> amount")
    await expect(history).to_contain_text("Eddie")
    await expect(history).to_contain_text("the judges’ votes")
    await card.get_by_role("button", name="Keep as a regression item").click()
    await expect(card.locator("li", has_text="Kept as a regression item").locator("b")).to_have_text("a")
    await card.get_by_role("button", name="Add to the golden set").click()
    await expect(page.get_by_text("The case is in the golden set")).to_be_visible()


def test_a_refused_label_comes_back_with_its_note(editor, run):
    refused = editor.post(f"/runs/{run}/items/0/label", data={"rubric": "quality", "note": "My long note"})
    assert refused.status_code == 400
    assert "Choose one of the options." in refused.text
    assert "My long note</textarea>" in refused.text
