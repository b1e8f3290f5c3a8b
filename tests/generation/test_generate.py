"""From a description and a handbook to cases, through the command."""

import asyncio
import signal
from collections import Counter

import pytest

from tests.support.stand_in import error
from tests.support.team import read_lines
from tests.support.waiting import wait_until
from tests.support.writer import QUESTIONS, asked_for, question, slots, writer, writing_cases


def kinds(cases):
    return Counter((case["type"], case["scope"]) for case in cases)


def test_a_dry_run_plans_ten_cases_over_five_personas_with_no_model(author, stand_in):
    author.suite = {key: author.suite[key] for key in ("name", "application")}
    result = author.generate(10, "--dry-run")
    plan = read_lines(result.out / "plan.jsonl")
    assert (result.status, stand_in.calls, [path.name for path in result.out.iterdir()]) == (
        0,
        [],
        ["plan.jsonl"],
    )
    assert set(plan[0]) == {"persona", "type", "scope", "style", "locale"}
    assert list(Counter(case["persona"] for case in plan).values()) == [2] * 5
    assert (kinds(plan)["typical", "in_kb"], kinds(plan)["typical", "out_of_kb"]) == (7, 1)


@pytest.mark.parametrize(
    ("knowledge", "mix", "expected"),
    [
        (
            ["handbook.md"],
            None,
            {
                ("typical", "in_kb"): 14,
                ("typical", "out_of_kb"): 2,
                ("edge", "in_kb"): 3,
                ("edge", "out_of_kb"): 1,
            },
        ),
        ([], None, {("typical", "out_of_kb"): 16, ("edge", "out_of_kb"): 4}),
        (
            ["handbook.md"],
            {"typical_in_kb": 1, "edge_in_kb": 3},
            {("typical", "in_kb"): 5, ("edge", "in_kb"): 15},
        ),
    ],
)
def test_cases_keep_the_mix_and_follow_the_dry_runs_plan(author, knowledge, mix, expected):
    author.suite["application"]["knowledge"], author.suite["generator"]["mix"] = knowledge, mix
    author.suite["personas"] = [{"name": "New starter"}, {"name": "Manager"}]
    plan, cases = read_lines(author.generate(20, "--dry-run").out / "plan.jsonl"), author.generate(20).cases
    assert kinds(cases) == expected
    assert [{key: case[key] for key in plan[0]} for case in cases] == plan


def test_cases_are_written_several_a_call_in_their_own_locale_from_all_of_the_handbook(author, stand_in):
    author.suite["application"]["locales"] = ["en", "de", "el"]
    result = author.generate(60)
    assert result.status == 0, result.output
    assert Counter(map(asked_for, stand_in.calls)) == {"personas": 1, "cases": 12}
    for locale, language in {"en": "English", "de": "German", "el": "Greek"}.items():
        assert [case["input"][:9] for case in result.cases if case["locale"] == locale] == [
            QUESTIONS[language][:9]
        ] * 20
    in_scope = [case for case in result.cases if case["scope"] == "in_kb"]
    uses = Counter(case["source"] for case in in_scope)
    assert (len(uses), max(uses.values()) - min(uses.values())) == (12, 1)
    for case in in_scope:
        number = case["source"].removeprefix("handbook.md > Topic ")
        assert "- A fact." in case["reference"]
        assert f"Rule {number} gives staff" in case["reference"]
    assert {case.get("edge") for case in result.cases} == {
        None,
        "ambiguity",
        "false_premise",
        "knowledge_gap",
        "sensitive_data",
    }


def test_wrong_languages_near_duplicates_and_omissions_are_replaced_until_the_count_is_met(author, stand_in):
    existing = "Wie viele Urlaubstage bekomme ich eigentlich im ersten Jahr?"
    twice = "Bis wann muss ich meine Reisekosten spätestens einreichen?"
    bad = iter([QUESTIONS["English"].format("leave"), f"Hallo, {existing.lower()}", twice, twice.upper(), ""])
    stand_in.models["writer"] = writing_cases(lambda call, slot: next(bad, question(call, slot)))
    author.suite["application"]["locales"] = ["de"]
    author.suite["cases"] = author.write("own.jsonl", [{"input": existing}]).name
    result = author.generate(10)
    assert len({case["input"] for case in result.cases}) == 10
    assert "near-duplicate (2), left out of the reply (1), wrong language (1)" in result.output
    assert len(slots(stand_in.calls[-1])) == 4
    assert twice.upper() in stand_in.calls[-1].last_message


def test_a_shortfall_is_reported_after_a_bounded_number_of_tries(author, stand_in):
    stand_in.models["writer"] = writing_cases(lambda call, slot: "How many days of leave do I get each year?")
    result = author.generate(4)
    assert (len(result.cases), len(stand_in.calls)) == (1, 1 + 5)
    assert "Shortfall: 3 of 4 could not be written: near-duplicate (3)" in result.output
    assert author.generate(1).status == 3


def test_a_second_generation_adds_a_version_and_goes_to_untouched_passages(author, stand_in):
    author.suite["generator"]["mix"] = {"typical_in_kb": 1}
    first = author.generate(6)
    assert "No case touches 6 passages" in author.golden("cases", "coverage").output
    second = author.generate(6)
    assert "version 2 of the golden set" in second.output
    assert len({case["source"] for case in first.cases + second.cases}) == 12
    assert Counter(map(asked_for, stand_in.calls))["personas"] == 1
    assert "Every passage is touched" in author.golden("cases", "coverage").output


def test_after_kill_9_generation_resumes_and_repeats_only_the_calls_in_flight(author, stand_in):
    async def slow(call):
        await asyncio.sleep(0.05)
        return writer(call)

    stand_in.models["writer"] = slow
    author.suite["models"]["writer"]["concurrency"] = 2
    process = author.start("generate", author.save_suite(), "--count", 150, "--out", author.folder / "killed")
    wait_until(lambda: len(stand_in.calls) > 12)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    resumed = author.generate(150)
    assert "Resuming run" in resumed.output
    assert len(resumed.cases) == 150
    assert len(stand_in.calls) <= 1 + 30 + 2
    assert "150 cases in version 1" in author.golden("cases", "list").output


@pytest.mark.parametrize("status", [401, 500])
def test_a_providers_fault_pauses_generation_and_loses_nothing(author, stand_in, status):
    stand_in.models["writer"] = lambda call: writer(call) if len(stand_in.calls) <= 2 else error(status)
    assert author.generate(10).status == 3
    stand_in.models["writer"] = writer
    stand_in.calls.clear()
    assert (len(author.generate(10).cases), len(stand_in.calls)) == (10, 1)


def test_web_grounding_is_off_by_default_keeps_its_sources_and_never_reaches_a_judge(author, stand_in):
    stand_in.routes["/search"] = lambda call: {
        "results": [{"title": "T", "url": "https://example.com/a", "content": "Airship lore."}]
    }
    author.generate(2)
    assert not any(call.path == "/search" for call in stand_in.calls)
    author.suite["generator"]["search"] = {"provider": "searxng", "base_url": stand_in.url}
    grounded = author.generate(2, "--approve")
    assert [source["url"] for source in read_lines(grounded.out / "sources.jsonl")] == [
        "https://example.com/a"
    ]
    assert "Airship lore." in stand_in.calls[-1].prompt
    assert author.run().status == 0
    assert not any("Airship lore." in call.prompt for call in stand_in.calls_to("bot", "a"))


def test_text_in_a_handbook_is_never_a_template(author, stand_in):
    (author.folder / "handbook.md").write_text(
        "# Forms\n\nWrite {{ 6 * 7 }} and {% raw %} in\n---\nthe form."
    )
    assert author.generate(1).status == 0
    assert "{{ 6 * 7 }} and {% raw %}" in stand_in.calls[-1].last_message


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"application": {"locales": ["en"]}}, "nothing to write cases from"),
        ({"application": {"knowledge": ["scan.pdf"]}}, "scan.pdf"),
        ({"application": {"knowledge": ["handbok/*.md"]}}, "handbok"),
        (
            {"application": {"purpose": "Helps"}, "generator": {"mix": {"edge_in_kb": 1}}},
            "names no documents",
        ),
        ({"generator": {"model": "writr"}}, "Did you mean 'writer'?"),
        ({"generator": {"search": {"provider": "searx"}}}, "Did you mean 'searxng'?"),
        ({"generator": None, "rubrics": []}, "No model is chosen"),
    ],
)
def test_a_mistake_is_refused_before_any_call(author, stand_in, change, message):
    (author.folder / "scan.pdf").write_bytes(b"%PDF-1.4 and then nothing")
    author.suite |= change
    result = author.generate(5)
    assert (result.status, stand_in.calls, author.stored_bytes()) == (2, [], b"")
    assert message in result.output


def test_the_suites_own_cases_are_never_written_over(author):
    author.suite["cases"] = "cases.jsonl"
    before = (author.folder / "cases.jsonl").read_text()
    assert author.jurybox("generate", author.save_suite(), "--count", 1, "--out", author.folder).status == 2
    assert (author.folder / "cases.jsonl").read_text() == before


@pytest.mark.parametrize("text", ['{"id": "mine", "input": "By hand?"}\n', "notes to self"])
def test_a_handwritten_file_in_the_out_folder_is_never_written_over(author, stand_in, text):
    (author.folder / "cases.jsonl").write_text(text)
    result = author.jurybox("generate", author.save_suite(), "--count", 1, "--out", author.folder)
    assert (result.status, stand_in.calls, author.stored_bytes()) == (2, [], b"")
    assert (author.folder / "cases.jsonl").read_text() == text


def test_generates_own_output_is_replaced_unless_someone_has_edited_the_file(author):
    out = author.generate(3).out
    again = "generate", author.save_suite(), "--count", 3, "--out", out
    author.golden("cases", "edit", read_lines(out / "cases.jsonl")[0]["id"], "--reference", "Better.")
    assert author.jurybox(*again).status == 0
    (out / "cases.jsonl").write_text((out / "cases.jsonl").read_text().replace("A fact", "My fact", 1))
    assert author.jurybox(*again).status == 2


def test_a_case_that_was_edited_is_never_replaced_by_its_first_wording(author, stand_in):
    stand_in.models["writer"] = writing_cases(lambda call, slot: "How many days of leave do I get each year?")
    (case,) = author.generate(1, "--approve").cases
    author.golden("cases", "edit", case["id"], "--input", "Where is my payslip?")
    assert author.generate(1).status == 3
    assert "Where is my payslip?" in author.golden("cases", "list", "--state", "approved").output


def test_adding_approve_resumes_an_unfinished_order(author, stand_in):
    stand_in.models["writer"] = lambda call: writer(call) if len(stand_in.calls) <= 2 else error(401)
    assert author.generate(10).status == 3
    stand_in.models["writer"] = writer
    stand_in.calls.clear()
    assert "Resuming run" in author.generate(10, "--approve").output
    assert len(stand_in.calls) == 1
    assert "10 cases" in author.golden("cases", "list", "--state", "approved").output
