import pytest
import xlsxwriter

from jurybox.errors import InputError
from jurybox.records import read_records, record_to_json


@pytest.fixture
def save(tmp_path):
    """Saves text or bytes, or a workbook given as {sheet name: rows}."""

    def save(name, content):
        path = tmp_path / name
        if isinstance(content, dict):
            with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
                for title, rows in content.items():
                    sheet = book.add_worksheet(title)
                    for number, row in enumerate(rows):
                        sheet.write_row(number, 0, row)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    """The records of such a file, as JSON."""
    return lambda name, content, columns=None: list(
        map(record_to_json, read_records(save(name, content), columns))
    )


@pytest.fixture
def refusal(read):
    """The message with which such a file is refused."""

    def refusal(name, content, columns=None):
        with pytest.raises(InputError) as raised:
            read(name, content, columns)
        return str(raised.value)

    return refusal
