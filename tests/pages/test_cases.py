import pytest
from playwright.async_api import expect

from jurybox_proto import item_pb2
from tests.pages.messages import check, failed, item, judge, report, rubric, split, stopped, unanswered

REPORT = report(rubrics=[rubric(), rubric("tone")], checks=[check(), check("secrets", veto=True)])
ITEMS = [
    failed("a", record={"tags": ["sick leave"]}),
    split("a", "tone", record={"tags": ["sick leave"]}),
    failed("b", "tone", record={"locale": "el", "response": "Η άδειας είναι 30 ημέρες."}),
    stopped("c"),
    stopped("c", "tone"),
    unanswered("d"),
    unanswered("d", "tone"),
    stopped("e", by="secrets"),
    stopped("e", "tone", by="secrets"),
]


def listed(page):
    return expect(page.locator("#list .case-id"))


async def test_each_case_is_listed_once_with_veto_failures_first(open_report):
    page = await open_report(REPORT, ITEMS)

    await listed(page).to_have_text(["e", "a", "b", "c", "d"])
    await expect(page.locator(".case").first.locator(".decision")).to_have_count(1)


@pytest.mark.parametrize(
    ("choices", "ids"),
    [
        ({"kind": "Failed (2)"}, ["a", "b"]),
        ({"subject": "tone"}, ["a", "b"]),
        ({"kind": "Failed (2)", "subject": "tone"}, ["b"]),
        ({"kind": "Unscored (1)", "subject": "tone"}, ["d"]),
        ({"subject": "phones (check)"}, ["c"]),
        ({"locale": "Greek (el)"}, ["b"]),
        ({"tag": "sick leave"}, ["a"]),
    ],
)
async def test_filters_narrow_the_list_and_kind_and_rubric_describe_one_finding(open_report, choices, ids):
    page = await open_report(REPORT, ITEMS)
    for name, label in choices.items():
        await page.select_option(f"[name={name}]", label=label)

    await listed(page).to_have_text(ids)


async def test_search_reads_the_text_of_cases_without_case_or_accents_and_skips_headings(open_report):
    page = await open_report(REPORT, ITEMS)

    await page.get_by_role("searchbox").fill("ΑΔΕΙΑΣ handbook")
    await listed(page).to_have_text(["b"])
    await page.get_by_role("searchbox").fill("user")
    await expect(page.get_by_role("status")).to_have_text("No cases match these filters.")
    await page.get_by_role("button", name="Clear filters").click()
    await listed(page).to_have_count(5)


async def test_a_count_opens_the_cases_behind_it_and_no_others(open_report):
    page = await open_report(REPORT, ITEMS)

    await page.get_by_role("link", name="7 failed").first.click()
    await listed(page).to_have_text(["a"])
    await page.get_by_role("link", name="7 failed").last.click()
    await listed(page).to_have_count(0)


async def test_a_case_shows_its_text_with_every_vote_label_and_unread_reply(open_report):
    record = {
        "history": [{"role": "user", "content": "Hello."}],
        "context": [{"text": "Leave: 25."}],
        "reference": "25.",
    }
    failure = {"cause": item_pb2.FAILURE_CAUSE_UNREADABLE, "message": "No verdict."}
    votes = [
        {"judge": "overlap", "label": "fail", "reason": "Few words match."},
        {"judge": "small", "failure": failure, "raw_reply": "I'd rather not."},
    ]
    judges = [judge(), judge("overlap", kind="heuristic", seated=False)]
    tied = item(
        1,
        record=record,
        status=item_pb2.ITEM_STATUS_UNSCORED,
        votes=votes,
        human={"r1": "pass", "r2": "fail"},
    )
    page = await open_report(report(rubrics=[rubric(judges=judges)]), [tied])

    await expect(page.locator(".conversation .text")).to_have_text(
        ["Hello.", "Question 1?", "Thirty days.", "25.", "Leave: 25."]
    )
    await page.get_by_role("button", name="Open all").click()
    await expect(page.locator(".decision li")).to_have_text(
        [
            "Reviewers’ labels r1: pass r2: fail",
            "unscored small seated No verdict. Raw reply I'd rather not.",
            "fail overlap heuristic, eligible Few words match.",
        ],
        use_inner_text=True,
    )


async def test_a_large_run_is_paged_and_says_what_was_left_out(open_report):
    huge = stopped("huge", by="secrets", record={"response": "x" * 2_000_000})
    items = [failed(number, name) for number in range(10_000) for name in ("faithfulness", "tone")]
    page = await open_report(REPORT, [*items, huge])

    await expect(page.locator("#left-out")).to_contain_text("of the 10,001 cases")
    await expect(page.locator("#left-out")).to_contain_text("Veto failure: all 1")
    await expect(page.locator(".case").first).to_contain_text("1,996,000 more characters are in items.jsonl.")
    await listed(page).to_have_count(20)
    await page.get_by_role("button", name="Next").click()
    await expect(page.get_by_role("status")).to_contain_text("21–40 of")
    await expect(page.get_by_role("status")).to_be_focused()
