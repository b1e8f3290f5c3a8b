import json
import random

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from jurybox.references import reference_for
from jurybox_aggregator.sources import Search, search
from jurybox_core.retrieval import names, recall
from jurybox_proto.record_pb2 import Passage

LEAVE = (
    "Employees may carry five days of leave over into the next year, and must take them by the end of March."
)
PAY = "Salaries are paid on the last working day of each month, into the account that payroll holds for you."
ALPHABETS = {
    "abcdefghij": " ",
    "αβγδεζηθικ": " ",
    "ابتثجحخدذر": " ",
    "假期工资年月天员可以": "",
    "กขคงจฉชซญด": "",
}


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.sampled_from(list(ALPHABETS)), st.integers(0, 10**6), st.integers(20, 400))
def test_a_source_is_found_however_the_target_cuts_it_and_in_no_other_text(letters, seed, size):
    chance = random.Random(seed)
    words, others = (["".join(chance.choices(letters, k=5)) for _ in range(600)] for _ in range(2))
    source = Passage(id="ours", text=ALPHABETS[letters].join(words[250:330]))

    def cut(text):
        return [Passage(text=ALPHABETS[letters].join(text[at : at + size])) for at in range(0, 600, size)]

    assert search(source, cut(words)) is Search.FOUND
    if ALPHABETS[letters]:  # ten characters make too few runs of four for unrelated texts to differ
        assert search(source, cut(others)) is Search.NO_SUCH_TEXT


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        ("leave.md", True),
        ("docs/Leave.md#3", True),
        ("leave.md > Carry-over (2)", True),
        ("sick-leave.md", False),
        ("leave.mdx", False),
    ],
)
def test_a_source_names_a_passage_or_its_document(passage, expected):
    assert names("leave.md", passage) is expected


def test_the_same_id_with_other_text_is_another_passage():
    assert search(Passage(id="1", text=LEAVE), [Passage(id="1", text=PAY)]) is Search.NO_SUCH_TEXT


def test_recall_has_wilsons_interval_and_counts_a_conversation_once():
    alone, wilson = recall(7, [1] * 10), binomtest(7, 10).proportion_ci(method="wilson")
    assert (alone.value, alone.low, alone.high) == pytest.approx((0.7, wilson.low, wilson.high))
    assert recall(35, [5] * 10).low == pytest.approx(alone.low)


def answer_from(team, retrieved):
    """A target whose passages are `retrieved[question]`, where None reports none."""

    def reply(call):
        question = call.body["q"]
        return web.json_response({"answer": question, "passages": retrieved[question]})

    team.stand_in.routes["/chat"] = reply
    http = {"url": f"{team.stand_in.url}/chat", "body": {"q": "{{input}}"}, "answer": "answer"}
    team.suite["targets"]["current"] = {"http": http | {"context": "passages"}}


def retrieving_team(team):
    generated = reference_for(["Five days."], Passage(id="leave.md > Carry", text=LEAVE), has_knowledge=True)
    right, wrong = [{"id": "leave.md#2", "text": f"Holidays. {LEAVE}"}], [{"id": "pay.md#1", "text": PAY}]
    cases = {
        "generated": ({"source": "leave.md > Carry", "reference": generated}, right),
        "named BAD": ({"source": "leave.md"}, right),
        "named and missed BAD": ({"source": "leave.md"}, wrong),
        "given BAD": ({"context": [LEAVE]}, wrong),
        "nothing found": ({"context": [LEAVE]}, []),
        "unreported": ({"context": [LEAVE]}, None),
        "no source BAD": ({}, right),
    }
    team.write(
        "cases.jsonl", [{"id": q, "input": q, "locale": "en", **case} for q, (case, _) in cases.items()]
    )
    answer_from(team, {question: passages for question, (_, passages) in cases.items()})


def test_the_report_tells_never_retrieved_from_retrieved_and_answered_wrongly(team):
    retrieving_team(team)
    result = team.run()
    [found] = result.report["retrieval"]
    assert found["retrieved"] == {"cases": 2, "passed": 1, "failed": 1, "undecided": 0}
    assert found["missed"] == {"cases": 3, "passed": 1, "failed": 2, "undecided": 0}
    assert (found["recall"]["value"], found["unknown"]) == (0.4, 1)
    assert [item.get("retrieval") for item in result.items] == [
        *["retrieved"] * 2,
        *["missed"] * 3,
        None,
        None,
    ]
    assert "2 never retrieved, 1 retrieved and answered wrongly" in " ".join(result.output.split())
    page = (result.out / "report.html").read_text()
    assert "Never retrieved (2)" in page
    assert "Answered wrongly (1)" in page


def test_sources_whose_names_the_target_never_uses_are_not_blamed_on_retrieval(team):
    team.write("cases.jsonl", [{"input": "q", "locale": "en", "source": "email"}])
    answer_from(team, {"q": [{"id": "chunk-9", "text": LEAVE}]})
    report = team.run().report
    assert "recall" not in report["retrieval"][0]
    assert report["retrieval"][0]["unknown"] == 1
    assert "Name sources as the target does" in json.dumps(report["notes"])


def test_passages_that_jurybox_retrieved_are_not_the_targets(team):
    (team.folder / "leave.md").write_text(LEAVE)
    team.suite["application"] = {"knowledge": ["leave.md"]}
    team.write("cases.jsonl", [{"input": "carry leave over?", "locale": "en", "source": "leave.md"}])
    report = team.run().report
    assert report["context_sources"] == {"knowledge": 1}
    assert not report.get("retrieval")


def test_a_recorded_rows_own_context_is_no_source(team):
    team.write("cases.jsonl", [{"input": "q", "response": "a", "locale": "en", "context": [LEAVE]}])
    team.suite["targets"]["current"] = {"recorded": "cases.jsonl"}
    report = team.run().report
    assert report["overall"]["passed"] == 1
    assert not report.get("retrieval")
