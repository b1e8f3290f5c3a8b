import pytest

from jurybox.knowledge.reading import read_document
from tests.support.documents import cell, paragraph, row, run, table, word

BOX = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
MERGED, MERGING = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
BODIES = {
    "entitlements in a table": (
        paragraph("Before") + table(["Grade", "Days"], ["Senior", "30"]) + paragraph("After"),
        "Before\n\n| Grade | Days |\n| Senior | 30 |\n\nAfter",
    ),
    "nested table": (
        table(["Land", "Days"], ["DE", cell("By age", table(["18", "25"], ["50", "30"]))]),
        "| Land | Days |\n| DE | By age / 18, 25; 50, 30 |",
    ),
    "merged cells": (
        table(
            ["Land", cell("Days", settings='<w:gridSpan w:val="2"/>')],
            [cell("DE", settings=MERGED), "1", "2"],
            [cell(settings=MERGING), "3", "4"],
        ),
        "| Land | Days | Days |\n| DE | 1 | 2 |\n| DE | 3 | 4 |",
    ),
    "late first cell": (
        table(["a", "b"], row("1", settings='<w:gridBefore w:val="1"/>')),
        "| a | b |\n|  | 1 |",
    ),
    "deleted row": (table(["a", "b"], row("1", "2", settings="<w:del/>")), "| a | b |"),
    "tracked changes": (
        paragraph(
            f"<w:del>{run('20')}</w:del><w:ins>{run('25')}</w:ins>",
            f"<w:moveFrom>{run(' days')}</w:moveFrom><w:moveTo>{run(' days')}</w:moveTo>",
        ),
        "25 days",
    ),
    "text box": (
        paragraph(
            "Main",
            f"<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>",
            f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>",
        ),
        "Main\n\nBoxed",
    ),
    "content control": (f"<w:sdt><w:sdtContent>{paragraph('Inside')}</w:sdtContent></w:sdt>", "Inside"),
    "hidden text": (paragraph(run("no", "<w:vanish/>"), run("yes", '<w:vanish w:val="0"/>')), "yes"),
    "raised digit": (paragraph("10", run("2", '<w:vertAlign w:val="superscript"/>')), "10^2"),
    "breaks": (paragraph("a", "<w:r><w:noBreakHyphen/></w:r>", "b", "<w:r><w:br/></w:r>", "c"), "a-b\nc"),
    "contents": (paragraph("Leave 3", style="TOC1") + paragraph("Five."), "Five."),
    "link": (
        paragraph(f'<w:hyperlink r:id="link0">{run("Portal")}</w:hyperlink>'),
        "Portal (https://a.example)",
    ),
    "link field": (
        paragraph(
            '<w:r><w:instrText>HYPERLINK "https://b.example"</w:instrText></w:r>',
            "Portal",
            '<w:r><w:fldChar w:fldCharType="end"/></w:r>',
        ),
        "Portal (https://b.example)",
    ),
}


@pytest.mark.parametrize("case", BODIES)
def test_word_gives_the_final_text_in_document_order(read, case):
    body, expected = BODIES[case]
    assert read("a.docx", word(body, links=["https://a.example"])) == [("", expected)]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_note_stands_where_it_is_cited(read, kind):
    cited = f'<w:r><w:{kind}Reference w:id="2"/></w:r>'
    notes = {f"{kind}s": f'<w:{kind} w:id="2">{paragraph("Not interns.", cited)}</w:{kind}>'}
    content = word(paragraph("All staff", cited, " get 25."), **notes)
    assert read("a.docx", content) == [("", "All staff [Not interns.] get 25.")]


def test_headings_are_found_in_translated_and_derived_styles(read):
    styles = """
        <w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="Base"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
        <w:style w:styleId="Own"><w:basedOn w:val="Base"/></w:style>
        <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>"""
    body = [paragraph("A", style="berschrift1"), paragraph("B", style="Own"), paragraph("c", style="Loop")]
    assert read("a.docx", word(*body, styles=styles)) == [("A > B", "c")]


def test_automatic_numbers_are_written_out(read):
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{pattern}"/></w:lvl>'
        for depth, (form, pattern) in enumerate(
            [("decimal", "%1."), ("lowerLetter", "%1%2)"), ("bullet", "o")]
        )
    )
    numbering = f"""
        <w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="0"/>
            <w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"""
    body = [
        paragraph("x", settings=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')
        for list_id, depth in [(1, 0), (1, 1), (1, 1), (1, 2), (1, 0), (1, 1), (2, 0)]
    ]
    [(_, text)] = read("a.docx", word(*body, numbering=numbering))
    assert text.split()[::2] == ["1.", "1a)", "1b)", "-", "2.", "2a)", "1."]


@pytest.mark.parametrize(
    "top",
    [
        [row("Leave", "Leave", settings="<w:tblHeader/>"), row("Grade", "Days", settings="<w:tblHeader/>")],
        [["Leave"], ["Grade", "Days"]],
    ],
)
def test_a_header_of_two_rows_is_repeated_whole(read, top):
    found = read("a.docx", word(table(*top, *[["Senior", "30"]] * 200)))
    assert len(found) > 1
    assert all(text.startswith("| Leave |") and "| Grade | Days |" in text for _, text in found)


def test_content_that_is_not_read_is_named():
    [warning] = read_document("a.docx", word(paragraph("Five."), "<w:altChunk/>")).warnings
    assert warning.startswith("a.docx: it holds an inserted file")
