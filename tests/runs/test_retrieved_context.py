"""Passages from the knowledge base, for responses that come with none."""

import subprocess
import sys

import pytest

from jurybox_runtime.store.knowledge import MOST_CHARACTERS, MOST_PASSAGES
from tests.support.claim_judges import passages_in
from tests.support.team import clean_environment, labelled, read_sheet

HANDBOOK = {
    "leave.md": "# Leave\n\nStaff get 25 days of holiday.",
    "pay.md": "# Pay\n\nSalaries arrive monthly.",
    "parking.md": "# Parking\n\nBicycles stand in the yard.",
}
QUESTION, ANSWER = "How much holiday?", "It is 25. Salaries arrive monthly."


@pytest.fixture(autouse=True)
def handbook(team, stand_in):
    for name, text in HANDBOOK.items():
        (team.folder / name).write_text(text)
    team.suite["application"] = {"knowledge": ["*.md"]}
    team.rubric["judges"] = ["a"]
    team.write("cases.jsonl", [{"id": "1", "input": QUESTION, "locale": "en"}])
    stand_in.models["bot"] = lambda call: ANSWER


def shown(stand_in, question=QUESTION):
    return [passages_in(call) for call in stand_in.judge_calls() if call.section("input") == question]


def test_checks_and_judges_see_the_passages_for_the_input_and_for_each_claim(
    team, stand_in, database_setting
):
    team.environment["JURYBOX_DATABASE_URL"] = database_setting
    team.suite["checks"] = [{"kind": "grounded_facts"}]
    result = team.run()
    assert shown(stand_in) == [
        ["[leave.md > Leave] Staff get 25 days of holiday.", "[pay.md > Pay] Salaries arrive monthly."]
    ]
    assert (result.item("1")["context_source"], result.report["checks"][0]["passed"]) == ("knowledge", 1)
    assert result.report["context_sources"] == {"knowledge": 1}
    assert result.report["pins"]["knowledge"]
    assert "passages from the knowledge base for 1 response" in (result.out / "report.html").read_text()


@pytest.mark.parametrize(
    ("reported", "given", "source", "passages"),
    [
        (["Mine."], ["Given."], "target", ["Mine."]),
        (None, ["Given."], "case", ["Given."]),
        ([], [], "none", []),
    ],
)
def test_the_targets_own_context_comes_first_and_then_the_cases(
    team, stand_in, reported, given, source, passages
):
    team.write("cases.jsonl", [{"id": "1", "input": QUESTION, "locale": "en", "context": given}])
    if reported is not None:
        stand_in.routes["/ask"] = lambda call: {"text": ANSWER, "found": reported}
        http = {
            "url": f"{stand_in.url}/ask",
            "body": {"q": "{{input}}"},
            "answer": "text",
            "context": "found",
        }
        team.suite["targets"]["current"] = {"http": http}
    assert team.run().report["context_sources"] == {source: 1}
    assert shown(stand_in) == [passages]


def test_a_knowledge_base_that_changes_on_resume_is_read_again_without_asking_the_target(team, stand_in):
    del team.suite["calibration"]
    team.suite["checks"] = [{"kind": "grounded_facts"}]
    # The second case is never stopped, and so keeps the run waiting for its label.
    team.write("cases.jsonl", [{"id": "1", "input": QUESTION}, {"id": "2", "input": "Any holiday?"}])
    stand_in.models["bot"] = lambda call: ANSWER if call.last_message == QUESTION else "Yes."
    first = team.run()
    assert "Staff get 25 days" in read_sheet(first.out / "to-label.csv")[0]["context"]
    (team.folder / "leave.md").write_text("# Leave\n\nStaff get 30 days of holiday.")
    second = team.run()
    assert "Staff get 30 days" in read_sheet(second.out / "to-label.csv")[0]["context"]
    assert [each.report["checks"][0]["failed"] for each in (first, second)] == [0, 1]
    assert first.report["pins"]["knowledge"] != second.report["pins"]["knowledge"]
    del team.suite["application"]
    assert team.run().report["context_sources"] == {"none": 2}
    assert len(stand_in.calls_to("bot")) == 2


def test_a_labelled_item_from_outside_gets_the_prompt_that_it_would_get_in_a_run(team, stand_in):
    outside = labelled()[0] | {"input": "Where do bicycles go?", "response": "Salaries arrive monthly."}
    team.write("labelled.jsonl", [*labelled(), outside])
    team.run()
    assert [len(passages) for passages in shown(stand_in, outside["input"])] == [2]
    stand_in.calls.clear()
    team.write("labelled.jsonl", labelled())
    team.write("cases.jsonl", [{"id": "1", "input": outside["input"], "locale": "en"}])
    stand_in.models["bot"] = lambda call: outside["response"]
    assert (team.run().item("1")["label"], stand_in.judge_calls()) == ("pass", [])


@pytest.mark.parametrize("words", [40, 190])
def test_prompts_stay_bounded_however_much_matches(team, stand_in, words):
    (team.folder / "big.md").write_text(
        "".join(f"# R{n}\n\ncode{n} {'lorem ' * words}\n\n" for n in range(80))
    )
    stand_in.models["bot"] = lambda call: " ".join(f"See code{n} now." for n in range(80))
    team.run()
    (passages,) = shown(stand_in)
    assert 10 < len(passages) <= MOST_PASSAGES
    assert sum(len(passage.partition("] ")[2]) for passage in passages) <= MOST_CHARACTERS


def test_a_run_with_no_knowledge_base_loads_no_index_and_no_segmenter(team):
    del team.suite["application"]
    code = "from jurybox_cli.main import main; main()"
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        code,
        "run",
        team.save_suite(),
        "--out",
        team.folder / "o",
    ]
    done = subprocess.run(command, env=clean_environment(**team.environment), capture_output=True, text=True)
    assert (done.returncode, "jurybox_collector.collection" in done.stderr) == (0, True)
    assert [name for name in ("bm25s", "sentencex", "knowledge.index") if name in done.stderr] == []
