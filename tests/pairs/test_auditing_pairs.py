"""Recorded pairs, and the files that hold them."""

import json
import random

import pytest

from jurybox.records import read_records, record_to_json, write_records
from tests.support.pairs import labelled_pairs
from tests.support.reference import reference_file, reference_rows


def recorded():
    """With a judge that is right, and one that always prefers what it is shown first."""
    return [
        row
        | {"id": str(n), "tags": ["odd" if n % 2 else "even"]}
        | {
            "judges": {
                "fair.1": dict.fromkeys(("ab", "ba"), row["human"]["r1"]),
                "first": {"ab": "a", "ba": "b"},
            }
        }
        for n, row in enumerate(labelled_pairs())
    ]


def unlabelled(name, ab, ba, **more):
    row = {
        "id": name,
        "input": name,
        "response_a": "x",
        "response_b": "y",
        "rubric": "better",
        "locale": "en",
    }
    return row | {"judges": {"fair.1": {"ab": ab, "ba": ba}}} | more


def test_llmbar_gives_the_published_accuracy_and_positional_agreement(team):
    published = json.loads(reference_file("llmbar/published.json").read_text())
    gaps = {
        (judge, row["tags"][0])
        for row in reference_rows("llmbar")
        for judge, votes in row["judges"].items()
        if None in votes.values()
    }
    cards = team.reporting("audit", reference_file("llmbar/records.jsonl")).judges
    cells = [
        (name, tag) for name, card in cards.items() for tag in card["tags"] if (name, tag["tag"]) not in gaps
    ]
    assert len(cells) == 65
    for name, tag in cells:
        measured = {"acc": 100 * tag["accuracy"], "agr": 100 * tag["position_consistency"]}
        assert measured == pytest.approx(published[name][tag["tag"]], abs=0.0501), (name, tag)


def test_only_the_same_winner_twice_is_a_win_and_an_error_is_never_a_tie(team):
    others = [
        unlabelled("win", "b", "B"),
        unlabelled("conflict", "a", "b"),
        unlabelled("half", "b", "tie"),
        unlabelled("tie", "tie", "tie"),
        unlabelled("error", "b", None),
        unlabelled("nonsense", "banana", "b"),
        unlabelled("same", "b", "b", response_b="x "),
    ]
    result = team.audit(recorded() + others)
    assert {
        row["id"]: (result.item(row["id"])["label"], result.item(row["id"])["status"]) for row in others
    } == {
        "win": ("b", "jury"),
        "conflict": ("tie", "jury"),
        "half": ("tie", "jury"),
        "tie": ("tie", "jury"),
        "error": (None, "unscored"),
        "nonsense": (None, "unscored"),
        "same": ("tie", "identical"),
    }
    counts = result.rubric["counts"]
    assert [counts[name] for name in ("passed", "failed", "not_applicable", "conflicts")] == [11, 10, 4, 2]
    assert result.judges["fair.1"]["position_consistency"] == pytest.approx(22 / 24)


def test_a_card_shows_a_preference_for_the_first_position(team):
    cards = team.audit(recorded()).judges
    figures = ("eligible", "position_consistency", "first_position_share", "accuracy")
    assert [cards["fair.1"][name] for name in figures] == [True, 1, 0.5, 1]
    assert [cards["first"][name] for name in figures] == [False, 0, 1, 0.5]
    assert "padding_probes" not in cards["fair.1"]


def test_wins_on_one_side_alone_test_no_judge(team):
    result = team.audit([row for row in recorded() if row["human"]["r1"] == "b"])
    assert "All 10 wins go to b" in result.rubric["withheld_reason"]


@pytest.mark.parametrize("name", ["pairs.jsonl", "pairs.csv", "pairs.xlsx"])
def test_pairs_and_single_responses_share_a_file_and_read_back_the_same(team, name):
    choose = random.Random(5).choice
    texts, votes = ["", "=1+1", "two\nlines", "007", '{"ab": "a"}'], ["a", "b", "tie", None]
    rows = [
        {"input": "q", "response_a": choose(texts), "response_b": choose(texts)}
        | {"judges": {choose(["j", "j.ab", "gpt-4.1"]): {"ab": choose(votes), "ba": choose(votes)}}}
        for _ in range(40)
    ] + [{"input": "q", "response": "one", "judges": {"j": "pass"}}]
    write_records(team.folder / name, read_records(team.write("first.jsonl", rows)))
    assert list(map(record_to_json, read_records(team.folder / name))) == rows


def test_blank_cells_of_the_other_kind_of_row_mean_nothing(team):
    (team.folder / "mixed.csv").write_text(
        "input,response,Response A,Response B,judges.j,judges.j.AB,judges.j.BA\nq,x,,,pass,,\nq,,x,y,,a,\n"
    )
    votes = [record_to_json(row)["judges"] for row in read_records(team.folder / "mixed.csv")]
    assert votes == [{"j": "pass"}, {"j": {"ab": "a", "ba": None}}]


def test_labels_and_votes_may_come_in_separate_files(team):
    pairs = team.write("pairs.jsonl", [row | {"judges": None} for row in recorded()])
    votes = [{name: row[name] for name in ("id", "input", "rubric", "judges")} for row in recorded()]
    assert team.reporting("audit", team.write("votes.jsonl", votes), pairs).judges["fair.1"]["seated"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"response_a": "x"}, "needs both"),
        ({"response": "z", "response_a": "x", "response_b": "y"}, "mixes one response with a pair"),
        ({"response_a": "x", "response_b": "y", "judges": {"j": "a"}}, "judges.j.ab"),
        ({"response_a": "x", "response_b": "y", "human": "pass"}, "not an option of better"),
        ({"response": "x", "human": "a"}, "better compares pairs"),
        ({"human": "a"}, "better compares pairs"),
        (
            {"id": "0", "input": "earlier question 0", "rubric": "tone", "human": "pass"},
            "tone judges one response",
        ),
    ],
)
def test_a_row_that_is_no_proper_pair_is_refused(team, row, cause):
    result = team.audit([*recorded(), {"input": "q", "rubric": "better"} | row])
    assert (result.status, cause in " ".join(result.output.split())) == (2, True), result.output


def test_the_terminal_speaks_of_wins_and_ties(team):
    output = team.audit([*recorded(), unlabelled("tie", "tie", "tie")]).output
    assert ("Win rate of b" in output, "Tied" in output) == (True, True)
    assert not any(words in output for words in ("Pass rate", "pass everything", "checkable claim"))
