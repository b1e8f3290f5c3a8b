import re

import pytest
from playwright.async_api import expect

from jurybox_proto.report_pb2 import Report
from tests.pages.messages import check, judge, report, rubric, stopped

NO_RATES = {"pass_rate": None, "raw_jury_rate": None, "method": ""}


async def test_the_report_leads_with_the_answer_then_vetoes_trust_and_notes(open_report):
    overall = {"cases": 1000, "passed": 996, "failed": 4, "vetoed": 1, "passed_share": 0.996}
    page = await open_report(report(overall=overall, notes=["Run `jurybox labels keep`."]))

    await expect(page.get_by_role("heading", level=2).first).to_have_text(
        "996 of 1,000 cases pass everything 99.6%"
    )
    await expect(page.locator("#answer")).to_contain_text(
        re.compile("1 case fails a veto.*trust this answer.*Run", re.S)
    )
    await expect(page.locator(".notes code")).to_have_text("jurybox labels keep")


async def test_an_inconclusive_run_says_why_and_claims_no_share_or_clean_veto(open_report):
    paused = report(
        state="paused", state_reason="The key was refused.", conclusive=False, checks=[check(veto=True)]
    )
    page = await open_report(paused)

    await expect(page.locator("#answer h2")).to_have_text("No trustworthy answer yet")
    await expect(page.locator("#answer")).to_contain_text("The run is paused. The key was refused.")
    await expect(page.locator("#answer")).to_contain_text("No veto failures so far.")


async def test_pairs_have_a_share_of_wins_with_their_conflicts_and_each_judges_tags(open_report):
    card = judge(tags=[{"tag": "tricky", "labelled": 20, "accuracy": 0.6}])
    pairs = rubric(mode="pairwise", counts={"cases": 9, "conflicts": 2}, judges=[card])
    page = await open_report(report(rubrics=[pairs]))

    assert not re.search("would pass|Pass rate", await page.locator("#rubrics").inner_text())
    await expect(page.locator("#rubrics")).to_contain_text("2 conflicts between the two orders")
    await expect(page.locator(".by-tag tbody tr > *")).to_have_text(["tricky", "20", "60%", "not measured"])


@pytest.mark.parametrize("probed", [True, False])
async def test_probes_are_named_as_a_rule_of_the_gate_where_judges_met_them(open_report, probed):
    card = judge(padding_probes={"right": 10 * probed, "total": 10 * probed})
    page = await open_report(report(rubrics=[rubric(judges=[card])]))

    assert ("probes" in await page.locator("#judges .intro").inner_text()) == probed


async def test_intervals_are_drawn_to_scale_on_one_axis(open_report):
    lower = rubric("tone", pass_rate={"value": 0.5, "low": 0.25, "high": 0.75})
    page = await open_report(report(rubrics=[rubric(), lower]))
    axis = await page.locator(".axis").first.bounding_box()

    drawn = await page.locator(".interval .range").evaluate_all(
        "lines => lines.map(line => line.getBoundingClientRect()).flatMap(box => [box.left, box.right])"
    )
    assert [(x - axis["x"]) / axis["width"] for x in drawn] == pytest.approx(
        [0.76, 0.91, 0.25, 0.75], abs=0.01
    )


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("stratified", "this run’s 50 random labels"),
        ("error_rates", "assuming that they hold"),
        ("labels", "labels alone"),
    ],
)
async def test_a_rate_says_how_it_was_estimated_and_names_the_raw_rate(open_report, method, words):
    page = await open_report(report(rubrics=[rubric(method=method)]))

    for text in ("84% 76% to 91%", "Jury’s raw rate 93%", "3 stopped", "2 undecided (2 split)", words):
        await expect(page.locator(".result")).to_contain_text(text)


async def test_a_withheld_rubric_is_a_gap_with_a_reason_and_a_next_step(open_report):
    counts = {"cases": 60, "undecided": 60, "withheld": 60}
    withheld = rubric(withheld=True, withheld_reason="No judge beats chance.", counts=counts, **NO_RATES)
    page = await open_report(report(rubrics=[withheld], conclusive=False))
    result = page.locator(".result")

    await expect(result.locator(".gap")).to_be_visible()
    await expect(result).not_to_contain_text("%")
    await expect(result).to_contain_text("No judge beats chance. What to do.")
    await expect(result).to_contain_text("by labelling its 60 withheld cases")
    await expect(page.locator("#answer")).to_contain_text("no eligible judge: faithfulness (en).")


async def test_an_absent_figure_is_never_0_and_a_measured_0_is_shown(open_report):
    judges = [judge(macro_f1=None, kappa=None), judge("large", macro_f1=0, kappa=0)]
    page = await open_report(
        report(
            rubrics=[rubric(judges=judges, raw_jury_rate=0, pass_rate={}, tags=[{"tag": "leave"}])],
            checks=[check(passed=0, failed=0, not_applicable=100, pass_rate=None)],
            cost={"spends": [{"role": "judge", "name": "small", "calls": 9}]},
        )
    )

    await expect(page.locator(".scores dd")).to_have_text(["not measured", "not measured", "0.00", "0.00"])
    await expect(page.locator(".result > .rate")).to_contain_text("0% 0% to 0% Jury’s raw rate 0%")
    await expect(page.locator(".tags")).not_to_contain_text("%")
    await expect(page.locator(".checks")).to_contain_text("not measured")
    await expect(page.locator(".tiles dd")).to_have_text(["unknown", "unknown"])
    await expect(page.locator("#cost")).not_to_contain_text("$")


async def test_a_card_says_why_its_judge_is_in_or_out(open_report):
    poor = judge(
        "overlap",
        kind="heuristic",
        eligible=False,
        seated=False,
        reason="It could be luck.",
        natural_failures={"caught": 1, "total": 4},
        planted_failures={"caught": 5, "total": 6},
        unscored={"prompt_cut": 2},
    )
    page = await open_report(report(rubrics=[rubric(judges=[judge(), judge("large", seated=False), poor])]))
    card = page.locator(".judge").last

    await expect(page.locator(".judge .badge")).to_have_text(["Seated", "Eligible", "Turned away"])
    await expect(card.locator("td")).to_have_text(["36", "4", "3", "7"])
    await expect(card.locator("td.agrees")).to_have_text(["36", "7"])
    await expect(card.locator(".facts dd")).to_have_text(["1 of 4", "5 of 6", "50 of 50", "2 prompt cut"])
    await expect(card).to_contain_text("Heuristic It could be luck.")


async def test_a_check_adds_up_its_locales_and_shows_each(open_report):
    checks = [
        check(passed=150, failed=0, pass_rate=1),
        check(locale="de", passed=49, failed=1, pass_rate=0.98),
    ]
    page = await open_report(report(checks=checks))

    await expect(page.locator(".checks tbody tr")).to_contain_text(
        "99.5% 199 passed 1 failed English (en) 100% German (de) 98.0%"
    )


@pytest.mark.parametrize(
    ("given", "items", "sections"),
    [
        (report(rubrics=[], cost={"usd": 1}), [stopped(1, "")], ["answer", "checks", "cases", "cost"]),
        (report(checks=[], target="", cost={"usd": 0}), [], ["answer", "rubrics", "judges", "cases"]),
        (Report(state="paused"), [], ["answer"]),
    ],
    ids=["only checks", "audit", "nearly nothing"],
)
async def test_a_report_has_only_the_sections_that_its_run_can_fill(open_report, given, items, sections):
    page = await open_report(given, items)

    assert await page.locator("section").evaluate_all("all => all.map(section => section.id)") == sections
    await expect(page.locator("body")).not_to_contain_text("1970")


async def test_rates_are_grouped_by_dimension_with_the_cases_own_tags_last(open_report):
    names = "leave", "type: edge", "persona: Manager", "persona: New starter", "note: urgent"
    tags = [{"tag": name, "counts": {"cases": 10}} for name in names]
    page = await open_report(report(rubrics=[rubric(tags=tags)]))

    await expect(page.locator(".tags summary")).to_have_text(["By persona (2)", "By type (1)", "By tag (2)"])
    await expect(page.locator(".tags bdi")).to_have_text(
        ["Manager", "New starter", "edge", "leave", "note: urgent"]
    )


async def test_a_card_gives_probes_and_position_figures_only_where_they_were_measured(open_report):
    measured = judge(
        regressions={"right": 2, "total": 3},
        padding_probes={"right": 0, "total": 5},
        instruction_probes={"right": 4, "total": 5},
        position_consistency=0.93,
        first_position_share=0,
    )
    page = await open_report(report(rubrics=[rubric(judges=[measured, judge("plain")])]))

    first, second = await page.locator(".facts").all()
    await expect(first.locator("dd")).to_have_text(
        ["2 of 3", "0 of 5", "4 of 5", "93%", "0%", "50 of 50", "none"]
    )
    await expect(second.locator("dd")).to_have_text(["50 of 50", "none"])
