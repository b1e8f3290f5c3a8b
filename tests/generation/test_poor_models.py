"""What becomes of replies that are not as they were asked for."""

import json

import pytest

from tests.support.writer import asked_for, slots, writer, writing_cases


def spoiling_the_first_reply(spoil, kind="cases"):
    spoils = [spoil]

    def model(call):
        reply = json.loads(writer(call))
        if asked_for(call) == kind and spoils:
            spoils.pop()(reply[kind])
        return json.dumps(reply)

    return model


@pytest.mark.parametrize("numbers", [(0, 1, 2, 3, 4), (2, 3, 4, 5, 6), (1, 2, 2, 3, 4)])
def test_no_case_is_taken_from_a_reply_whose_numbers_are_wrong(author, stand_in, numbers):
    def misnumber(cases):
        for case, number in zip(cases, numbers, strict=True):
            case |= {"number": number, "expected": ["Misnumbered."]}
        del cases[0]["input"]

    stand_in.models["writer"] = spoiling_the_first_reply(misnumber)
    cases = author.generate(5).cases
    assert ["Misnumbered" in case["reference"] for case in cases] == [False] * 5


@pytest.mark.parametrize(
    "entry",
    [
        {"number": 2, "input": "Where is the form for that?"},
        {"number": 2, "input": "Where is the \ud83d form?", "expected": ["There."]},
        {"number": 2, "input": "?? 123", "expected": ["There."]},
        {"number": 2, "input": "Where is\x1b[2J the form?", "expected": ["There."]},
        {"number": 2, "input": "Where is the form? " * 500, "expected": ["There."]},
        "a case",
    ],
)
def test_one_bad_entry_is_asked_for_again_alone(author, stand_in, entry):
    author.suite["generator"]["mix"] = {"typical_in_kb": 1}
    stand_in.models["writer"] = spoiling_the_first_reply(lambda cases: cases.__setitem__(1, entry))
    assert len(author.generate(5).cases) == 5
    assert [len(slots(call)) for call in stand_in.calls[1:]] == [5, 1]


def test_one_expected_fact_need_not_be_in_a_list(author, stand_in):
    stand_in.models["writer"] = spoiling_the_first_reply(lambda cases: cases[0].update(expected="Ten days."))
    assert "- Ten days." in author.generate(1).cases[0]["reference"]


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (lambda call: "Certainly! Here you are.", "not the JSON"),
        (writing_cases(lambda *_: "..."), "not a message"),
    ],
)
def test_a_useless_model_pauses_the_run_after_a_few_calls(author, stand_in, model, cause):
    author.suite["personas"], stand_in.models["writer"] = [{"name": "Manager"}], model
    result = author.generate(300)
    assert (result.status, cause in result.output) == (3, True)
    assert len(stand_in.calls) <= 9
    stand_in.models["writer"] = writer
    assert len(author.generate(300).cases) == 300


def test_personas_that_a_reply_lacks_or_spoils_are_asked_for_again(author, stand_in):
    stand_in.models["writer"] = spoiling_the_first_reply(lambda written: written[4].pop("style"), "personas")
    assert "Wrote 5 personas" in author.golden("personas", "generate").output
    assert "Describe 1 personas" in stand_in.calls[1].last_message


def test_a_shortfall_of_personas_is_noted_after_a_bounded_number_of_calls(author, stand_in):
    stand_in.models["writer"] = lambda call: json.dumps(
        {"personas": json.loads(writer(call))["personas"][:1]}
    )
    assert "only 4 of 20 personas" in author.golden("personas", "generate", "--count", 20).output
    assert len(stand_in.calls) == 4
