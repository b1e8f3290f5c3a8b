"""Presets, described options and a rubric's own prompt."""

import pytest

from jurybox.suite.mistakes import suite_mistakes
from jurybox.suite.presets import PRESETS
from jurybox.suite.settled import rubric_version, settled
from jurybox_core.digest import digest
from jurybox_proto.suite_pb2 import Judge, Rubric, Suite
from jurybox_runtime.judge_prompt import instructions_for, standalone_prompt


def system_messages(stand_in, model):
    return {call.body["messages"][0]["content"] for call in stand_in.calls_to(model)}


def test_a_presets_descriptions_reach_the_judge_and_the_report(team, stand_in):
    team.suite["rubrics"] = [
        {"name": "quality", "preset": "empathy", "judges": ["a"], "descriptions": {"FAIL": "Cold & curt."}}
    ]
    result = team.run()
    (prompt,) = system_messages(stand_in, "a")
    assert PRESETS["empathy"].criteria in prompt
    assert "- fail: Cold & curt." in prompt
    assert result.rubric["descriptions"] == {**PRESETS["empathy"].descriptions, "fail": "Cold & curt."}
    assert "Cold &amp; curt." in (result.out / "report.html").read_text()


def test_a_rubrics_own_prompt_is_sent_word_for_word_except_to_a_plain_judge(team, stand_in):
    own = "  Judge {{ this }} {# well.\n"
    anchors = [{"option": "fail", "example": "Nope."}, {"option": "fail", "example": "Nein.", "locale": "de"}]
    team.rubric.update(prompt=own, anchors=anchors, judges=["a", "strict", "plain"])
    team.suite["judges"] = {
        "strict": {"model": "b", "instructions": "Be strict."},
        "plain": {"model": "c", "plain": True},
    }
    before = team.run()
    (a,), (strict,), (plain,) = (system_messages(stand_in, model) for model in "abc")
    assert a.startswith(own)
    assert a.endswith("- fail: Nope.")
    assert strict == f"{a}\n\nBe strict."
    assert (own in plain, team.rubric["criteria"] in plain) == (False, True)
    stand_in.calls.clear()
    team.rubric["prompt"] += "Really."
    after = team.run()
    assert {call.model for call in stand_in.judge_calls()} == {"a", "b"}
    same = {name for name, card in after.judges.items() if card["version"] == before.judges[name]["version"]}
    assert (same, after.rubric["calibration"]["set_aside"]) == ({"plain"}, 0)


@pytest.mark.parametrize("mode", ["", "claims"])
def test_a_standalone_prompt_is_the_whole_instructions_with_other_criteria(mode):
    rubric = Rubric(name="tone", criteria="Be kind.", mode=mode, descriptions={"pass": "Warm."})
    expected = instructions_for(rubric, Judge(), "en").replace("Be kind.", "1. Check.")
    rubric.anchors.add(option="pass", example="Hi!")
    assert standalone_prompt(rubric, "1. Check.") == expected


def test_descriptions_count_towards_a_rubrics_version_only_when_there_are_any():
    def version(**descriptions):
        return rubric_version(Rubric(criteria="Good.", descriptions=descriptions))

    assert version() == digest("Good.", "fail", "pass")
    assert version() != version(fail="Is  rude.") == version(FAIL="Is\nrude.") != version(fail="Is cold.")


@pytest.mark.parametrize("mode", ["", "claims"])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_is_a_whole_rubric_and_settles_once(preset, mode):
    suite = Suite(name="s", rubrics=[Rubric(preset=preset, mode=mode)])
    whole = settled(suite)
    assert [*suite_mistakes(suite), *suite_mistakes(whole)] == []
    assert (whole.rubrics[0].name, settled(whole)) == (preset, whole)


@pytest.mark.parametrize(
    ("rubric", "key", "problem"),
    [
        ({"preset": "emphaty"}, "preset", "empathy"),
        ({"mode": "claim"}, "mode", "claims"),
        ({"mode": "claims", "options": ["2", "1", "0"]}, "options", "[pass, fail]"),
        ({"mode": "claims", "passing": ["pass", "not_applicable"]}, "passing", "[pass]"),
        ({"descriptions": {"fial": "Bad."}}, "descriptions.fial", "fail"),
        ({"descriptions": {"fail": " "}}, "descriptions.fail", "empty"),
        ({"descriptions": {"fail": "Bad.", "Fail": "Worse."}}, "descriptions", "more than once"),
    ],
)
def test_a_mistake_in_a_rubric_is_named(rubric, key, problem):
    ((found, message),) = suite_mistakes(
        Suite(name="s", rubrics=[Rubric(name="r", criteria="Good.", **rubric)])
    )
    assert (found, problem in message) == (f"rubrics[0].{key}", True)
