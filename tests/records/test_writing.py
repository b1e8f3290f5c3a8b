import csv
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox.errors import InputError
from jurybox.records import read_records, read_rows, write_records, write_rows
from jurybox_proto.record_pb2 import Chosen, Passage, Record, ToolCall, Turn

every_format = pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx"])
FORMULAS = ["=SUM(A1)", "+1", "- a bullet", "@home", "\t=1", " =1", "{=1}"]
AWKWARD = [
    *FORMULAS,
    *("'", "'=1", "(empty)", "'(empty)", "(not asked)", '["a"]', "[]", '"', "a,b", "007", "\r\n", "\0", " "),
    *("<script>", "<r>a</r>", "_x0041_", "_x0041", "x0041_", "http://example.com", "\ufeff"),
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=3).map("".join)
labels = texts.map(lambda text: text.strip() or "pass")
printable = texts.map(lambda text: "".join(filter(str.isprintable, text)).strip() or "name")
names = printable | st.sampled_from(["input", "tag", "a.B", "human.a", "fields", "place"])
records = st.builds(
    Record,
    id=names,
    input=texts.map(lambda text: f"{text}?"),
    history=st.lists(st.builds(Turn, role=st.just("user"), content=texts), max_size=2),
    context=st.lists(st.builds(Passage, id=st.just("") | names, text=texts), max_size=2),
    reference=texts,
    locale=st.sampled_from(["", "de-DE"]),
    tags=st.lists(names, max_size=2).map(lambda tags: list(dict.fromkeys(tags))),
    expected=st.dictionaries(names, labels, max_size=1),
    response=st.none() | texts,
    tool_calls=st.lists(st.builds(ToolCall, name=names, arguments=texts, result=texts), max_size=1),
    latency_ms=st.none() | st.floats(0, 1e9),
    human=st.dictionaries(names, labels, max_size=2),
    judges=st.dictionaries(names, st.just("") | labels, max_size=2),
    chosen=st.sampled_from(Chosen.values()),
    fields=st.dictionaries(names, texts, max_size=2),
)


def round_trip(path, written, **options):
    assert write_records(path, iter(written), **options) == len(written)
    read = list(read_records(path))
    for record in read:
        record.ClearField("place")
    return read


@every_format
@settings(derandomize=True, deadline=None, max_examples=50)
@given(written=st.lists(records, max_size=3))
def test_writing_then_reading_loses_nothing(tmp_path_factory, name, written):
    assert round_trip(tmp_path_factory.mktemp("trip") / name, written) == written


@every_format
def test_awkward_text_survives(tmp_path, name):
    texts = [first + second for first in AWKWARD for second in ["", *AWKWARD]]
    written = [Record(input="q", response=text) for text in texts]
    assert round_trip(tmp_path / name, written) == written


@every_format
@pytest.mark.parametrize(
    "text", ["word " * 400_000, "😀" * 40_000, "a" + " " * 40_000], ids=["2 MB", "emoji", "spaces"]
)
def test_text_longer_than_an_excel_cell_survives(tmp_path, name, text):
    written = [Record(input="q", response=text), Record(input="short")]
    assert round_trip(tmp_path / name, written) == written


def test_no_csv_cell_starts_a_formula_and_excel_sees_utf8(tmp_path):
    write_records(tmp_path / "out.csv", [Record(input=text, fields={"=A1": "x"}) for text in FORMULAS])
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.lstrip()[:1] in set("=+-@")]


def test_a_label_sheet_is_text_with_a_frozen_header_and_dropdowns(tmp_path):
    written = [Record(input=text) for text in FORMULAS]
    options = {"first": ["human.reviewer"], "choices": {"human.reviewer": ["pass", "no, fail"]}}
    assert round_trip(tmp_path / "out.xlsx", written, **options) == written
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet.replace("<formula1>", "")
    assert 'state="frozen"' in sheet
    assert 'sqref="A2:A8"' in sheet


@every_format
def test_leading_columns_come_first_even_when_empty(tmp_path, name):
    write_records(tmp_path / name, [Record(id="1", input="q")], first=["item", "human.reviewer"])
    [(_, row)] = read_rows(tmp_path / name, required="input", known=[])
    human = ("human", {"reviewer": None}) if name == "out.jsonl" else ("human.reviewer", None)
    assert list(row.items()) == [("item", None), human, ("id", "1"), ("input", "q")]


@every_format
def test_any_table_can_be_written(tmp_path, name):
    rows = [{"name": "=Anna", "style": None}, {"name": "Ben", "style": "brief"}]
    assert write_rows(tmp_path / name, rows) == 2
    assert [row for _, row in read_rows(tmp_path / name, required="name", known=["style"])] == rows


@every_format
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, name):
    def failing():
        yield Record(input="q")
        raise RuntimeError

    (tmp_path / name).write_text("old")
    with pytest.raises(RuntimeError):
        write_records(tmp_path / name, failing())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_a_line_holds_no_empty_field_and_null_for_a_missing_vote(tmp_path):
    write_records(tmp_path / "out.jsonl", [Record(input="q", judges={"a": ""}, place="a.csv, row 2")])
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {"input": "q", "judges": {"a": None}}


@pytest.mark.parametrize("name", ["out.pdf", "file/out.csv"])
def test_a_path_that_cannot_be_written_is_refused(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        write_records(tmp_path / name, [])
