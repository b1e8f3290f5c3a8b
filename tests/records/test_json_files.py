import json

import pytest

from jurybox.records import json_rows, read_records

ROWS = [{"id": "1", "input": "Größe?\u2028😀"}, {"id": "2", "input": "b"}]
LINES = "\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)
SAVED_FORMS = {
    "lines": LINES,
    "byte-order marks": "\ufeff" + LINES.replace("\n", "\n\ufeff"),
    "CRLF and empty lines": "\r\n" + LINES.replace("\n", "\r\n\r\n") + "\r\n",
    "UTF-16": LINES.encode("utf-16"),
    "an array": json.dumps(ROWS),
    "an indented array": json.dumps(ROWS, indent=2),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
}


@pytest.mark.parametrize("window", [1, 7, 2**20])
@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_layout_of_json_gives_the_same_records(read, monkeypatch, form, window):
    monkeypatch.setattr(json_rows, "_CHUNK", window)
    assert read("cases.json", SAVED_FORMS[form]) == ROWS


def test_a_place_is_the_line_on_which_the_row_starts(save):
    path = save("cases.jsonl", '\n{"input":\n"a"}\n\n{"input": "b"}')
    assert [record.place for record in read_records(path)] == ["cases.jsonl, line 2", "cases.jsonl, line 5"]


@pytest.mark.parametrize("number", ["7", "1.10", "1e3", "9007199254740993", "1" * 5000])
def test_a_number_keeps_its_digits(read, number):
    [row] = read("cases.jsonl", f'{{"id": {number}, "input": "a", "meta": {{"n": {number}}}}}')
    assert row == {"id": number, "input": "a", "meta": f'{{"n":{number}}}'}


def test_nul_is_kept_and_a_lone_surrogate_is_replaced(read):
    [row] = read("cases.jsonl", r'{"input": "a\u0000b", "response": "\ud83d \ud83d\ude00", "x\udc00": 1}')
    assert row == {"input": "a\0b", "response": "\ufffd 😀", "x\ufffd": "1"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"input": "a", "input": "b"}', "'input' appears twice"),
        ('{"input": "a", "Input": "b"}', "'input' appears twice"),
        ('{"input": "a", "human": {"x": "pass", "x": "fail"}}', "'x' appears twice"),
        ('{"input": "a"\n{"input": "b"}', "not valid JSON"),
        ('{"input": "cut sho', "not valid JSON"),
        ("{'input': 'a'}", "not valid JSON"),
        ('"a"', "must be a JSON object"),
        ('{"question": "a"}', "Found: 'question'"),
        ('{"input": "a", "x": ' + "[" * 70 + "]" * 70 + "}", "nested more than 64"),
        ('{"input": "a", "x": ' + "[" * 100_000, "nested more than 64"),
    ],
    ids=lambda value: value[:40],
)
def test_a_broken_row_is_refused_with_its_line(refusal, line, cause):
    message = refusal("cases.jsonl", f'{{"input": "fine"}}\n{line}')
    assert message.startswith("cases.jsonl, line 2: ")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "cause"), [('[{"input": "a"},', "cut short"), ('[{"input": "a"}] []', "after the closing")]
)
def test_an_array_must_be_the_whole_file(refusal, text, cause):
    assert cause in refusal("cases.json", text)
