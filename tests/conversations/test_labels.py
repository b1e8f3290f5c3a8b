"""A conversation's label finds it again, and a label of its last answer alone does not."""

import pytest

from tests.conversations.parties import scripted
from tests.support.stand_in import truth_of
from tests.support.team import fill_sheet, labelled, write_sheet


@pytest.fixture
def talks(team):
    team.rubric["scope"] = "turn"
    team.write("cases.jsonl", [scripted(f"s{n}", "one", "two" if n % 3 else "BAD", "end") for n in range(12)])
    return team


@pytest.mark.parametrize("dropped", ["nothing", "all_turns"])
def test_a_sheet_of_conversations_labels_them_and_seats_the_judges(talks, dropped):
    talks.suite["calibration"] = None
    sheet = talks.run().out / "to-label.csv"
    rows = fill_sheet(sheet, lambda row: truth_of(row["history"]))
    write_sheet(sheet, [{name: row[name] for name in row if name != dropped} for row in rows])
    assert "Stored 12 labels" in talks.jurybox("labels", "import", sheet).output
    result = talks.run()
    assert {item["status"] for item in result.items} == {"human"}
    assert [judge["macro_f1"] for judge in result.judges.values()] == [1, 1, 1]


def test_a_label_of_the_last_answer_does_not_pass_a_conversation_that_failed_earlier(talks):
    played = talks.run().item("s0")
    row = {name: played[name] for name in ("input", "history", "response", "locale", "rubric")}

    def outcome(**more):
        talks.write("labelled.jsonl", [*labelled(), row | {"human": {"r1": "pass"}} | more])
        item = talks.run().item("s0")
        return item["label"], item["status"]

    assert outcome() == ("fail", "jury")
    assert outcome(all_turns=True) == outcome(id="s0") == ("pass", "human")
