import json

import pytest

from jurybox_generator.themes import survey
from tests.conversations.parties import talkative_user
from tests.support.writer import asked_for
from tests.themes.faults import SECTION, counts, faulty_cases, themes_of

TRUE_COUNTS = [("Gets dates wrong", 30), ("Gets sums wrong", 20), ("Other", 5)]


def spoil(stand_in, kind, change, times):
    """Spoils the placements of the first few replies of that kind."""
    right, left = stand_in.models["sorter"], [times]

    def spoilt(call):
        reply = json.loads(right(call))
        if asked_for(call) == kind and left[0]:
            left[0] -= 1
            reply["placements"] = change(reply["placements"])
        return json.dumps(reply)

    stand_in.models["sorter"] = spoilt


def test_each_failure_is_in_one_theme_and_only_a_real_concentration_is_named(faulty, stand_in):
    run = faulty.run()
    assert stand_in.calls_to("sorter") == []
    found = themes_of(faulty)
    assert counts(found) == TRUE_COUNTS
    placed = [failure["case_id"] for theme in found["themes"] for failure in theme["failures"]]
    assert sorted(placed) == sorted(item["id"] for item in run.items if item["label"] == "fail")
    dates, sums, _ = found["themes"]
    assert [(each["value"], each["cases"]) for each in dates["concentrations"]] == [(SECTION, 30)]
    assert (sums["concentrations"], sums["jury_only"], len(sums["examples"])) == ([], 20, 3)
    naming, _ = stand_in.calls_to("sorter")
    assert "Because of what it says." in naming.section("judge-reason")
    assert themes_of(faulty) == found
    assert themes_of(faulty, "--no-model")["model"] == ""
    assert len(stand_in.calls_to("sorter")) == 2


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("naming", lambda placed: placed[1:]),
        ("placements", lambda placed: [*placed, {"failure": 99, "theme": 1}]),
        ("placements", lambda placed: [each | {"theme": 7} for each in placed]),
    ],
)
def test_a_reply_that_drops_or_invents_ids_is_asked_again(faulty, stand_in, kind, change):
    faulty.run()
    spoil(stand_in, kind, change, 1)
    assert counts(themes_of(faulty)) == TRUE_COUNTS
    assert len(stand_in.calls_to("sorter")) == 3


def test_an_order_that_pauses_resumes_without_paying_again(faulty, stand_in):
    faulty.run()
    right = stand_in.models["sorter"]
    spoil(stand_in, "placements", lambda placed: placed[1:], 100)
    paused = faulty.jurybox("themes")
    assert (paused.status, "exactly once" in paused.output) == (3, True)
    stand_in.models["sorter"] = right
    assert counts(themes_of(faulty)) == TRUE_COUNTS
    assert [asked_for(call) for call in stand_in.calls_to("sorter")].count("naming") == 1


def test_the_spending_cap_holds(faulty, stand_in):
    faulty.run()
    assert faulty.jurybox("themes", "--max-spend", 0.05).status == 3
    assert len(stand_in.calls_to("sorter")) <= 1


def test_past_the_cap_on_reading_counts_are_estimates(faulty, monkeypatch):
    monkeypatch.setattr(survey, "MOST_READ", 40)
    faulty.run()
    found = themes_of(faulty)
    assert (found["failures"], found["read"]) == (55, 40)
    for theme in found["themes"]:
        assert len(theme["failures"]) <= theme["low"] <= theme["count"] <= theme["high"] <= 55
        assert theme["count"] == round(len(theme["failures"]) * 55 / 40)


def test_a_theme_becomes_new_pending_cases_that_a_release_selects_by_tag(faulty, stand_in):
    faulty.run()
    tag = themes_of(faulty)["themes"][0]["tag"]
    right, repeats = stand_in.models["sorter"], ["question 3 BAD dates"]

    def repeating_once(call):
        reply = json.loads(right(call))
        reply["cases"][0]["input"] = repeats.pop() if repeats else reply["cases"][0]["input"]
        return json.dumps(reply)

    stand_in.models["sorter"] = repeating_once
    made = faulty.jurybox("themes", "--cases-from", 1, "--count", 4)
    assert "Wrote 4 new cases" in made.output
    assert "near-duplicate (1)" in made.output
    call = stand_in.calls_to("sorter")[-1]
    assert "Gets dates wrong" in call.prompt
    assert call.section("passage").startswith(SECTION)
    assert faulty.run("--tag", tag).status == 2
    assert faulty.golden("cases", "approve", "--all", "--tag", tag).status == 0
    faulty.suite["targets"]["next"] = {"model": "bot"}
    faulty.suite["release"] = {"baseline": "current", "candidate": "next"}
    faulty.reporting("release", faulty.save_suite(), "--tag", tag)
    of_release = themes_of(faulty)
    assert (of_release["target"], of_release["cases"], of_release["themes"]) == ("next", 4, [])


def test_a_theme_of_scenarios_becomes_scenarios_that_are_played(faulty, stand_in):
    talks = [case | {"scenario": {"lines": ["And BAD too?"]}} for case in faulty_cases()[:6]]
    faulty.write("cases.jsonl", talks)
    faulty.run()
    tag = themes_of(faulty)["themes"][0]["tag"]
    assert "Wrote 2 new cases" in faulty.jurybox("themes", "--cases-from", 1, "--count", 2).output
    faulty.golden("cases", "approve", "--all")
    stand_in.models["sorter"] = talkative_user
    assert [len(item["history"]) for item in faulty.run("--tag", tag).items] == [4, 4]
