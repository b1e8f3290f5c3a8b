import datetime
import zipfile

import pytest
import xlsxwriter

from jurybox import archives
from jurybox.errors import InputError
from jurybox.records import read_records, sheets


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (7.0, "7"),
        (0.1 + 0.2, "0.3"),
        ("007", "007"),
        ("9007199254740993", "9007199254740993"),
        (True, "true"),
        (datetime.date(2024, 2, 1), "2024-02-01"),
        (datetime.datetime(2024, 2, 1, 9, 30), "2024-02-01T09:30:00"),
    ],
)
def test_every_cell_becomes_text(read, cell, text):
    assert read("cases.xlsx", {"Sheet1": [["id", "input"], [cell, "a"]]}) == [{"id": text, "input": "a"}]


def test_the_table_is_found_on_any_sheet_and_below_a_title(save):
    table = [[], ["", "Our cases"], ["", "ID", "", "Input "], [], ["", 1, "", "a"]]
    [record] = read_records(save("cases.xlsx", {"Empty": [], "Notes": [["Read me"]], "Data": table}))
    assert (record.id, record.input, record.place) == ("1", "a", "cases.xlsx, sheet 'Data', row 5")


def test_a_workbook_that_was_only_renamed_is_still_read(read):
    assert read("cases.csv", {"Data": [["input"], ["a"]]}) == [{"input": "a"}]


def test_a_cell_merged_downwards_belongs_to_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "cases.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("B2", ["input", "a", "b", "c"])
        sheet.write("C2", "locale")
        sheet.merge_range("C3:C4", "de")
    assert [record.locale for record in read_records(tmp_path / "cases.xlsx")] == ["de", "de", ""]


def test_an_opendocument_sheet_is_read(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ("input", "a"))
    with zipfile.ZipFile(tmp_path / "cases.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<doc><table:table table:name="Cases">{rows}</table:table></doc>')
    [record] = read_records(tmp_path / "cases.ods")
    assert (record.input, record.place) == ("a", "cases.ods, row 2")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"May": [["input"], ["a"]], "June": [["input"], ["b"]]}, "'May', 'June' each have"),
        ({"Notes": [["Hi"]], "Data": [["Question", "Answer"], ["a", "b"]]}, "Found: 'Question', 'Answer'"),
        ({"Data": [["input"], ["a", "b"]]}, "row 2: the row has more cells"),
        ("input\na\n", "cannot be read as a workbook"),
    ],
)
def test_an_unclear_workbook_is_refused_with_the_cause(refusal, content, cause):
    assert cause in refusal("cases.xlsx", content)


@pytest.mark.parametrize(
    ("cell", "cause"), [("B2", "row 2: a cell shows the error #NAME?"), ("XFD1048576", "stray cells")]
)
def test_an_error_cell_or_a_vast_sheet_is_refused(tmp_path, cell, cause):
    with xlsxwriter.Workbook(tmp_path / "cases.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["input", "response"])
        sheet.write("A2", "a")
        sheet.write_formula(cell, "=-yes", None, "#NAME?")
    with pytest.raises(InputError, match=cause):
        list(read_records(tmp_path / "cases.xlsx"))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(save, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 30_000)
    with pytest.raises(InputError, match="unpacks to"):
        sheets.visible_sheets("cases.xlsx", save("cases.xlsx", {"Data": [["input"], ["a" * 30_000]]}))
