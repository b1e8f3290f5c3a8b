import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from jurybox.errors import InputError
from jurybox.knowledge.reading import read_document, read_unconfined
from tests.support.documents import SCAN, paragraph, pdf, word

SAMPLES = {
    "a.pdf": pdf(["You get 25 days."]),
    "a.docx": word(paragraph("You get 25 days.")),
    "a.md": b"You get 25 days.",
    "a.html": b"<p>You get 25 days.",
    "a.txt": b"You get 25 days.",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_an_extension_may_have_any_letter_case(read, name):
    assert read(name.upper(), SAMPLES[name]) == [("", "You get 25 days.")]


REFUSED = {
    "old.doc": (b"\xd0\xcf\x11\xe0", r"\.doc files cannot be read\. Save it as \.docx"),
    "README": (b"text", "no extension"),
    "empty.pdf": (b"", "is empty"),
    "blank.md": (b" \n\n", "no text"),
    "mark.txt": (b"\xef\xbb\xbf", "no text"),
    "script.html": (b"<script>render()</script>", "no text"),
    "pictures.docx": (word(paragraph("<w:r><w:drawing/></w:r>")), "no text"),
    "scan.pdf": (pdf([SCAN], [SCAN]), "scanned.*OCR"),
    "stamped.pdf": (pdf([SCAN, "Scanned with Pocket Scanner"]), "scanned.*OCR"),
    "locked.pdf": (pdf(["Secret"], encrypted=True), "encrypted.*no password"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
    "cut.pdf": (SAMPLES["a.pdf"][:200], "damaged"),
    "cut.docx": (SAMPLES["a.docx"][:-40], "damaged"),
    "broken.docx": (word("<w:p>"), "damaged"),
    "page.pdf": (b"<html>Please sign in</html>", "not a PDF"),
    "renamed.txt": (SAMPLES["a.pdf"], "right extension"),
    "picture.md": (bytes(range(256)) * 4, "not text"),
    "deep.html": (b"<div>" * 300 + b"text", "nested"),
    "deeper.html": (b"text" + b"<b>" * 3000, "nested"),
    "tables.html": (b"<table><tr><td>" * 300, "nested"),
    "headings.html": (b"<h1><span>" * 300, "nested"),
    "deep.docx": (word("<w:sdt>" * 300 + "</w:sdt>" * 300), "nested"),
    "tables.docx": (word("<w:tbl><w:tr><w:tc>" * 80 + "</w:tc></w:tr></w:tbl>" * 80), "nested"),
    "wide.html": (b"<table><tr><td colspan=999999 rowspan=9>a<td>b<tr>", "1,000,000 cells"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_an_unreadable_file_is_refused_with_its_name_and_the_cause(name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"^kb/{name}: .*{cause}"):
        read_document(f"kb/{name}", content)


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("reading.MAX_FILE_BYTES", "a.md"),
        ("formats.word_package.MAX_PART_BYTES", "a.docx"),
        ("formats.word_package.MAX_TAGS", "a.docx"),
        ("formats.html.MAX_TAGS", "a.html"),
        ("formats.markdown.MAX_MARKDOWN_LINES", "a.md"),
        ("formats.pdf_reader.MAX_PAGES", "a.pdf"),
        ("formats.pdf_reader.MAX_CHARACTERS", "a.pdf"),
        ("formats.decoding.MAX_CHARACTERS", "a.txt"),
        ("passages.MAX_CHARACTERS", "a.docx"),
    ],
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, name):
    monkeypatch.setattr(f"jurybox.knowledge.{limit}", 0)
    with pytest.raises(InputError, match=r"more than 0 .*Split it"):
        read_unconfined(name, SAMPLES[name])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_is_read_in_its_encoding_and_a_guess_is_reported(encoding):
    text = "Für Überstunden gibt es 1,50 € mehr.\nDas gilt für alle Beschäftigten."
    reading = read_document("a.txt", text.replace("\n", "\r\n").encode(encoding))
    assert [section.text for section in reading.sections] == [text]
    assert bool(reading.warnings) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", "a\0b"), ("a.html", "a&#0;&#xD800;b"), ("a.md", "# &#0;")]
)
def test_passages_hold_nothing_that_a_database_refuses(read, name, content):
    assert b"\0" not in "".join(read(name, content)[0]).encode()


def test_threads_can_read_at_once():
    alone = {name: read_document(name, content) for name, content in SAMPLES.items()}
    names = list(SAMPLES) * 8
    with ThreadPoolExecutor(8) as pool:
        readings = list(pool.map(read_document, names, map(SAMPLES.get, names)))
    assert readings == [alone[name] for name in names]


def test_importing_the_library_loads_no_parser():
    code = "import sys, jurybox.knowledge.files, jurybox.knowledge.index; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pypdfium2", "lxml", "markdown_it", "bm25s", "numpy"} & set(loaded)
