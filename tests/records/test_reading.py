import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from jurybox.errors import InputError
from jurybox.records import read_records, read_rows, record_to_json
from jurybox.records.limits import MAX_ROW_CHARACTERS


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (
            {"id": " 7 ", "rubric": " tone ", "locale": "DE_de"},
            {"id": "7", "rubric": "tone", "locale": "de-DE"},
        ),
        ({"response": ""}, {"response": ""}),
        ({"response": None, "note": None, "reference": float("nan")}, {}),
        ({"human": {"a": " Pass ", "b": None, "c": ""}}, {"human": {"a": "Pass"}}),
        ({"human": {"a": 2, "b": True}}, {"human": {"a": "2", "b": "true"}}),
        ({"human": "pass"}, {"human": {"reviewer": "pass"}}),
        ({"judges": {"a": None, "b": " "}}, {"judges": {"a": None, "b": None}}),
        ({"Judges.GPT-4.1": "pass"}, {"judges": {"GPT-4.1": "pass"}}),
        ({"tags": "a, b;c|a|"}, {"tags": ["a", "b", "c"]}),
        ({"tags": '["a, b", 7]'}, {"tags": ["a, b", "7"]}),
        ({"tags": "[urgent]"}, {"tags": ["[urgent]"]}),
        ({"context": "[1] Leave is 25 days."}, {"context": ["[1] Leave is 25 days."]}),
        ({"context": "[1]"}, {"context": ["[1]"]}),
        ({"context": '["a", "b"]'}, {"context": ["a", "b"]}),
        ({"history": '[{"role": "User", "content": "a"}]'}, {"history": [{"role": "user", "content": "a"}]}),
        ({"chosen": "Planted", "Latency ms": "12,5"}, {"chosen": "planted", "latency_ms": 12.5}),
        ({"Team": 3, "content": "a", "response_id": "b"}, {"Team": "3", "content": "a", "response_id": "b"}),
        ({"response": "a", "response2": "b"}, {"response": "a", "fields.response2": "b"}),
    ],
    ids=str,
)
def test_values_are_tidied_and_never_retyped(read, given, kept):
    assert read("cases.jsonl", json.dumps({"input": "q", **given})) == [{"input": "q", **kept}]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"respones": "a"}, "Did you mean 'response'?"),
        ({"refrence": "a"}, "Did you mean 'reference'?"),
        ({"humans.x": "a"}, "Did you mean 'human.x'?"),
        ({"response_a": "a", "response_b": "b", "judges": {"j": {"first": "a"}}}, "is not an order"),
        ({"input": ["a"]}, "input must be text"),
        ({"id": "a\0"}, "control character"),
        ({"tags": ["a\x1b"]}, "control character"),
        ({"human": {"a\nb": "pass"}}, "control character"),
        ({"locale": "d\0e"}, "control character"),
        ({"locale": "Germn"}, "Use a language code"),
        ({"chosen": "randomly"}, "Did you mean 'random'?"),
        ({"latency_ms": "1,250"}, "Write milliseconds"),
        ({"latency_ms": -1}, "Write milliseconds"),
        ({"expected": "25 days"}, "belongs under 'reference'"),
        ({"human": ["pass"]}, "needs a name"),
        ({"human.": "pass"}, "has no name"),
        ({"human": {"a": "pass"}, "human.a": "fail"}, "given twice"),
        ({"history": "Hello"}, "history is not valid JSON"),
        ({"history": [{"role": "asistant", "content": "a"}]}, "Did you mean 'assistant'?"),
        ({"tags": "['a', 'b']"}, "with double quotes"),
    ],
    ids=str,
)
def test_a_value_that_could_change_results_unseen_is_refused(refusal, given, cause):
    message = refusal("cases.jsonl", json.dumps({"input": "q", **given}))
    assert message.startswith("cases.jsonl, line 1: ")
    assert cause in message


@pytest.mark.parametrize(
    ("cell", "milliseconds"),
    [("1250.5 ms", 1250.5), ("1,250.5", 1250.5), ("1.250,5", 1250.5), ("1\xa0250,5", 1250.5), ("n/a", None)],
)
def test_a_latency_is_read_in_any_spelling_that_has_one_meaning(read, cell, milliseconds):
    [row] = read("cases.csv", f"input;latency_ms\nq;{cell}")
    assert row.get("latency_ms") == milliseconds


def test_a_blank_cell_is_no_response_and_no_label_but_a_missing_vote(read):
    rows = read("cases.csv", "input,response,human.a,judges.b,expected.c,note\nq,,,,,")
    assert rows == [{"input": "q", "judges": {"b": None}}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cases.csv", "question ,Anna's verdict,input\nq,pass,typed"),
        ("cases.jsonl", json.dumps({"Question": "q", "Anna's verdict": "pass", "input": "typed"})),
    ],
)
def test_a_mapped_column_takes_our_name(read, name, content):
    rows = read(name, content, {"input": "Question", "human.anna": "Anna's verdict"})
    assert rows == [{"input": "q", "human": {"anna": "pass"}, "fields.input": "typed"}]


def test_a_file_that_uses_our_names_needs_no_mapping_but_bears_one(read):
    assert read("cases.csv", "input\nq", {"input": "Question"}) == [{"input": "q"}]


@pytest.mark.parametrize(("name", "content"), [("a.csv", "input\nq"), ("a.jsonl", '{"input": "q"}')])
@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"response": "Answer"}, "'Answer', which is not there"),
        ({"respons": "input"}, "Did you mean 'response'?"),
        ({"id": "Q", "input": "Q"}, "mapped to two names"),
    ],
)
def test_a_wrong_mapping_is_refused(refusal, name, content, columns, cause):
    assert cause in refusal(name, content, columns)


def test_any_table_can_be_read_as_rows(save):
    path = save("people.csv", "Who;Style;Age\nAnna;;31")
    rows = read_rows(path, required="name", known=["name", "style"], columns={"name": "Who"})
    assert list(rows) == [("people.csv, row 2", {"name": "Anna", "style": None, "Age": "31"})]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", ""), ("a.json", "[]"), ("a.csv", "\n"), ("a.csv", "input\n"), ("a.xlsx", {"Data": []})],
)
def test_an_empty_file_has_no_records(read, name, content):
    assert read(name, content) == []


@pytest.mark.parametrize(("name", "cause"), [("gone.csv", "Check the path"), ("a.pdf", "Save it as")])
def test_a_missing_or_foreign_file_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        list(read_records(tmp_path / name))


@pytest.mark.parametrize(("name", "start"), [("a.csv", "input\n"), ("a.jsonl", '\n{"input": "')])
def test_a_row_past_the_limit_is_refused(refusal, name, start):
    assert "2: the row is longer than" in refusal(name, start + "x" * (MAX_ROW_CHARACTERS + 100_000))


def test_importing_the_package_loads_no_format_library():
    heavy = {"babel", "charset_normalizer", "python_calamine", "xlsxwriter"}
    code = f"import sys, jurybox.records; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["mtrag", "lend-an-ear"])
def test_the_reference_data_reads_as_written(name):
    if not (folder := os.environ.get("JURYBOX_REFERENCE_DATA")):
        pytest.skip("set JURYBOX_REFERENCE_DATA to the folder of reference data")
    path = Path(folder, name, "records.jsonl")
    written = [{k: v for k, v in json.loads(line).items() if v} for line in path.read_bytes().splitlines()]
    assert list(map(record_to_json, read_records(path))) == written
