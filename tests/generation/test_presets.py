import pytest

from jurybox.suite.presets import PRESETS, with_preset
from jurybox_proto.suite_pb2 import Anchor, Rubric

OWN_ANCHOR = Anchor(option="partial", example="Nur die Hälfte.", locale="de")


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_describes_and_illustrates_every_option(name):
    preset = PRESETS[name]
    assert preset.name == name
    assert preset.criteria
    assert set(preset.descriptions) == {anchor.option for anchor in preset.anchors} == set(preset.options)
    assert list(preset.passing) in ([], preset.options[:1])
    assert not preset.veto


def test_a_preset_fills_in_everything_that_is_left_out():
    expected = PRESETS["empathy"]
    expected.preset = "empathy"
    assert with_preset(Rubric(preset="empathy")) == expected


@pytest.mark.parametrize(
    ("field", "value"),
    [("name", "whole"), ("criteria", "All of it."), ("passing", ["complete", "partial"]), ("veto", True)],
)
def test_what_the_rubric_says_replaces_what_the_preset_says(field, value):
    assert getattr(with_preset(Rubric(preset="completeness", **{field: value})), field) == value


@pytest.mark.parametrize("option", ["fail", "Fail"])
def test_a_description_replaces_only_that_of_its_option(option):
    whole = with_preset(Rubric(preset="empathy", descriptions={option: "Cold."}))
    assert whole.descriptions == {"pass": PRESETS["empathy"].descriptions["pass"], option: "Cold."}


def test_own_anchors_follow_those_of_the_preset_and_are_added_once():
    whole = with_preset(Rubric(preset="completeness", anchors=[OWN_ANCHOR]))
    assert list(whole.anchors) == [*PRESETS["completeness"].anchors, OWN_ANCHOR]
    assert with_preset(whole) == whole


def test_with_its_own_options_a_rubric_takes_only_the_name_and_criteria():
    own = {"preset": "completeness", "options": ["full", "partial"], "anchors": [OWN_ANCHOR]}
    criteria = PRESETS["completeness"].criteria
    assert with_preset(Rubric(**own)) == Rubric(name="completeness", criteria=criteria, **own)


@pytest.mark.parametrize("preset", ["", "kindness", "../presets/empathy"])
def test_without_a_known_preset_a_rubric_is_unchanged(preset):
    rubric = Rubric(name="kind", preset=preset, anchors=[OWN_ANCHOR])
    assert with_preset(rubric) == rubric


def test_editing_a_result_changes_neither_the_rubric_nor_the_preset():
    rubric = Rubric(preset="empathy")
    with_preset(rubric).criteria = "Changed."
    assert rubric == Rubric(preset="empathy")
    assert PRESETS["empathy"].criteria != "Changed."
