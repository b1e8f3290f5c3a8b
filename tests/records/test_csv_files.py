import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jurybox.records import read_records

ROWS = [{"id": "1", "input": "Größe für 1,50 €?", "response": "a\nb"}, {"id": "2", "input": "c"}]
CLEAN = 'id,input,response\n1,"Größe für 1,50 €?","a\nb"\n2,c,\n'
SEMICOLONS = 'id;input;response\r\n1;Größe für 1,50 €?;"a\nb"\r\n2;c;\r\n'
SAVED_FORMS = {
    "clean": CLEAN,
    "a byte-order mark": "\ufeff" + CLEAN,
    "semicolons and CRLF": SEMICOLONS,
    "a Windows code page": SEMICOLONS.encode("cp1252"),
    "tabs in UTF-16": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "CR alone": SEMICOLONS.replace("\r\n", "\r"),
    "a stated separator": "sep=;\r\n" + SEMICOLONS,
    "a title": "Cases, March, final;;\n\n" + SEMICOLONS,
    "empty rows and columns": ',,,,\n,id,input,response,\n,1,"Größe für 1,50 €?","a\nb",\n , ,,,\n,2,c,,',
    "case and spaces": ' ID , Input, RESPONSE \n 1 , "Größe für 1,50 €?", "a\nb"\n2, c,',
    "a short row": CLEAN.replace("2,c,", "2,c"),
    "a repeated header": CLEAN.replace("2,c,", "id,input,response\n2,c,"),
}


def test_short_rows_under_a_very_wide_header_are_refused(refusal, monkeypatch):
    monkeypatch.setattr("jurybox.records.tables.MAX_MISSING_CELLS", 1000)
    header = ",".join(["input", *(f"note {number}" for number in range(100))])
    assert "row 12: the rows so far are over 1,000 cells short" in refusal("cases.csv", header + "\nq" * 20)


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_as_people_save_it_reads_as_the_clean_file(read, form):
    assert read("cases.csv", SAVED_FORMS[form]) == ROWS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Où est la crèche ? Ça coûte 1,50 € à Noël"),
        ("cp1253", "Πόσες ημέρες άδειας δικαιούμαι φέτος;"),
        ("cp1251", "Сколько дней отпуска мне положено в этом году?"),
        ("cp932", "有給休暇は何日ありますか。"),
    ],
)
def test_a_code_page_is_read_and_named_in_a_warning(read, caplog, encoding, text):
    assert read("cases.csv", f'input\n"{text}"\n'.encode(encoding)) == [{"input": text}]
    assert "save it as UTF-8" in caplog.text


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("é€😀\0{}[]#ab ßЖ中\n", max_size=30) | st.text(max_size=30))
def test_valid_utf8_is_never_misread(read, text):
    cell = text.replace('"', '""')
    assert read("cases.csv", f'input\n"x{cell}"') == [{"input": f"x{text}"}]


@pytest.mark.parametrize("padding", range(3))
def test_a_long_file_is_read_wherever_its_characters_fall(read, padding):
    text = "x" * padding + "退款" * 700_000
    assert read("cases.csv", f"input\n{text}\n") == [{"input": text}]


@pytest.mark.parametrize("cell", ["123456", "null", "007", "9007199254740993", "1e3", "NaN", "'tis"])
def test_a_cell_stays_text(read, cell):
    assert read("cases.csv", f"id,input\n{cell},{cell}") == [{"id": cell, "input": cell}]


@pytest.mark.parametrize("text", ["x" * 200_000, "a\0b", " leading space"], ids=["200 kB", "NUL", "space"])
def test_a_response_arrives_unchanged(read, text):
    assert read("cases.csv", f"input,response\na,{text}") == [{"input": "a", "response": text}]


def test_a_place_is_the_row_that_a_spreadsheet_shows(save):
    path = save("cases.csv", 'sep=,\nTitle\ninput\n"a\nb"\n\nc')
    assert [record.place for record in read_records(path)] == ["cases.csv, row 3", "cases.csv, row 5"]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("id,input\n1,a\n2,b,c", "row 3: the row has more cells"),
        ("input,response\nHello, world,", "row 2: the row has more cells"),
        ("id,input,\n1,a,b", "row 2: the row has more cells"),
        ('id,input\n1,"a\n2,b\n', "row 2: a cell opens a double quote"),
        ('id,input\n1,"a\n2,"b"\n', "row 2: a cell opens a double quote"),
        ("input,note,note\na,b,c", "row 1: the column 'note' appears twice"),
        ("id,input\n1, ", "row 2: input is empty"),
        ("Title\nQuestion;Answer\na;b", "row 2: there is no 'input' column. Found: 'Question', 'Answer'"),
        ("Question,Kind\na,input\nb,output", "row 1: there is no 'input' column"),
    ],
)
def test_a_broken_table_is_refused_with_its_row(refusal, text, start):
    assert refusal("cases.csv", text).startswith(f"cases.csv, {start}")
