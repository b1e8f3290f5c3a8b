"""Whatever a file holds, it is read, or refused by an InputError that names it."""

import csv
import io
import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from jurybox.errors import InputError
from jurybox.knowledge.reading import read_unconfined
from jurybox.records import read_records, write_records
from jurybox.records.from_row import KNOWN
from jurybox.suite.settled import settled
from jurybox.suite.yaml_text import suite_from_yaml, suite_to_yaml
from jurybox.traffic import Tally, read_traffic
from jurybox_proto.suite_pb2 import Suite
from tests.agents.logs import FORMS
from tests.fuzz.samples import DOCUMENTS, ROWS, SUITE, WORD_PARTS, workbook
from tests.fuzz.spoiling import damaged, seeded, spoilt, with_a_spoilt_part

ENCODINGS = st.sampled_from(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"])
SHEET_PARTS = ["xl/worksheets/sheet1.xml"] * 3 + ["xl/workbook.xml", "xl/sharedStrings.xml", "xl/styles.xml"]


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")

    def save(name, content):
        (folder / name).write_bytes(content)
        return folder / name

    return save


def read_or_refused(read, *starts):
    """What `read` gives, or nothing if it is refused in words that can be shown."""
    try:
        return list(read())
    except InputError as error:
        said = str(error)
    assert said.encode().startswith(tuple(map(str.encode, starts)))
    return []


def encoded(texts, pieces=()):
    whole = st.builds(str.encode, texts, ENCODINGS, st.just("replace"))
    return whole | damaged(whole, pieces)


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in (rows if isinstance(rows, list) else [rows]))


def grid(row):
    """A heading and a cell for each member, and for each member of a group."""
    cells = {}
    for key, value in row.items() if isinstance(row, dict) else ():
        cells |= (
            {f"{key}.{name}": each for name, each in value.items()}
            if isinstance(value, dict)
            else {key: value}
        )
    return [list(cells), [each if isinstance(each, str) else json.dumps(each) for each in cells.values()]]


def separated(row, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(grid(row))
    return text.getvalue()


ODD_ROWS = spoilt(*ROWS, words=KNOWN)
RECORD_FILES = {
    "a.jsonl": encoded(st.lists(ODD_ROWS, min_size=1, max_size=2).map(json_lines), ["\\ud83d", ",", "]"]),
    "a.json": encoded(spoilt(ROWS, words=KNOWN).map(json.dumps)),
    "a.csv": encoded(st.builds(separated, ODD_ROWS, st.sampled_from(",;\t")), ["sep=;\n", ",", "(empty)"]),
    "a.xlsx": with_a_spoilt_part(workbook(), SHEET_PARTS) | damaged(st.just(workbook())),
}


@pytest.mark.parametrize("name", RECORD_FILES)
@seeded(40)
@given(data=st.data())
def test_a_record_file_gives_records_that_can_be_written_again_or_is_refused(save, name, data):
    path = save(name, data.draw(RECORD_FILES[name]))
    records = read_or_refused(lambda: read_records(path), name)
    write_records(copy := path.with_name("copy.jsonl"), records)
    assert [each.input for each in read_records(copy)] == [each.input for each in records]


def keys_of(message, seen=()):
    for field in message.fields:
        yield field.name
        if field.message_type and field.message_type not in seen:
            yield from keys_of(field.message_type, (*seen, message))


EXAMPLES = sorted(Path(__file__).parents[2].glob("examples/*/suite*.yaml"))
SUITES = spoilt(SUITE, SUITE, SUITE, *(yaml.safe_load(path.read_text()) for path in EXAMPLES))
RENAMED = spoilt(SUITE, words=keys_of(Suite.DESCRIPTOR))
YAML_PIECES = [
    "&a ",
    "*a",
    "<<: ",
    "!!binary ",
    "!!python/name:os ",
    "? ",
    "- ",
    "|\n",
    "---\n",
    "\t",
    '"\\U7fffffff"',
]


@seeded(30)
@given(
    (SUITES | RENAMED).map(json.dumps).map(str.encode) | encoded(st.just(yaml.safe_dump(SUITE)), YAML_PIECES)
)
def test_a_suite_can_be_settled_and_written_again_or_is_refused(text):
    for suite in read_or_refused(lambda: [suite_from_yaml(text, "suite.yaml")], "suite.yaml"):
        assert settled(suite).name == suite.name
        assert suite_from_yaml(suite_to_yaml(suite).encode(), "copy.yaml") == suite


def test_the_samples_are_sound_before_they_are_spoilt(save):
    assert suite_from_yaml(yaml.safe_dump(SUITE).encode(), "suite.yaml").name
    assert len(list(read_records(save("a.json", json.dumps(ROWS).encode())))) == len(ROWS)
    assert all(list(read_records(save("a.csv", separated(row, ";").encode()))) for row in ROWS)
    assert len(list(read_records(save("a.xlsx", workbook())))) == 2
    assert all(read_unconfined(name, content).sections for name, content in DOCUMENTS.items())


MARKUP = [
    "<table>",
    "<td rowspan=9 colspan=0>",
    "</tr>",
    "<li>",
    "<pre>",
    "|",
    "|-|\n",
    "# ",
    "> ",
    "```",
    "<!--",
]
ODD_DOCUMENTS = {
    name: damaged(st.just(content), [*MARKUP, "<meta charset=idna>\udcff"])
    for name, content in DOCUMENTS.items()
}
ODD_DOCUMENTS["a.docx"] |= with_a_spoilt_part(DOCUMENTS["a.docx"], WORD_PARTS)


@pytest.mark.parametrize("name", ODD_DOCUMENTS)
@seeded(30)
@given(data=st.data())
def test_a_document_gives_passages_that_can_be_stored_or_is_refused(name, data):
    """Unconfined, since the second process would turn a crash into a refusal."""
    content = data.draw(ODD_DOCUMENTS[name])
    sections = read_or_refused(lambda: read_unconfined(name, content).sections, name)
    assert all(each.text and b"\0" not in (each.heading + each.text).encode() for each in sections)


LOGS = spoilt(*FORMS.values(), words=["invoke_agent", "execute_tool", "tool_use", "error", "status"])


@seeded(60)
@given(encoded(LOGS.map(json_lines)) | LOGS.map(json_lines).map(str.encode))
def test_a_log_gives_conversations_or_is_refused(save, content):
    path = save("log.jsonl", content)
    records = read_or_refused(
        lambda: read_traffic([path], Tally()), "log.jsonl", "The files hold no conversation"
    )
    assert all(record.input.strip() for record in records)
