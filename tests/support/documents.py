"""Builds PDF and Word files, small or large, with no office program."""

import io
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape

SCAN = "a picture that fills the page"


class Text(NamedTuple):
    """A line of a PDF. Without `y` it stands under the line before. An empty line leaves a gap."""

    words: str
    size: float = 11
    x: float = 72
    y: float | None = None


def pdf(*pages, bookmarks=(), encrypted=False, turned=False):
    """Each page is a list of strings, `Text` and `SCAN`. A bookmark is a title and a page number."""
    first_page = 7
    first_bookmark = first_page + 2 * len(pages)
    kids = " ".join(f"{first_page + 2 * position} 0 R" for position in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/Outlines<<{f'/First {first_bookmark} 0 R' if bookmarks else ''}>>>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 {'842 595' if turned else '595 842'}]"
        f"/Rotate {90 * turned}/Resources<</Font<</Latin 3 0 R/Wide 4 0 R>>/XObject<</Scan 5 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/STSong-Light/DW 1000"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>",
        _stream("x", "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8"),
        f"<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>",
    ]
    for lines in pages:
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(_stream("0 1 -1 0 842 0 cm\n" * turned + "\n".join(_drawing(lines))))
    for count, (title, page) in enumerate(bookmarks, 1):
        following = f"/Next {first_bookmark + count} 0 R" if count < len(bookmarks) else ""
        objects.append(f"<</Title({title})/Dest[{first_page + 2 * (page - 1)} 0 R/Fit]{following}>>")
    file, table = io.StringIO(), "0000000000 65535 f \n"
    file.write("%PDF-1.7\n")
    for number, body in enumerate(objects, 1):
        table += f"{file.tell():010} 00000 n \n"
        file.write(f"{number} 0 obj\n{body}\nendobj\n")
    trailer = f"/Size {len(objects) + 1}/Root 1 0 R{'/Encrypt 6 0 R/ID[<00><00>]' if encrypted else ''}"
    file.write(f"xref\n0 {len(objects) + 1}\n{table}trailer\n<<{trailer}>>\nstartxref\n{file.tell()}\n%%EOF")
    return file.getvalue().encode()


def _stream(data, settings=""):
    return f"<<{settings}/Length {len(data)}>>\nstream\n{data}\nendstream"


def _drawing(lines):
    y = 780
    for line in lines:
        if line is SCAN:
            yield "q 595 0 0 842 0 0 cm /Scan Do Q"
            continue
        text = Text(line) if isinstance(line, str) else line
        y = text.y or y - text.size * 1.25
        is_wide = max(text.words, default="") >= "\u3000"
        font, encoding = ("Wide", "utf-16-be") if is_wide else ("Latin", "cp1252")
        yield f"BT /{font} {text.size} Tf {text.x} {y} Td <{text.words.encode(encoding).hex()}> Tj ET"


_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_NAMESPACES = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def word(*body, links=(), **parts):
    """The body and each part, such as `styles` or `footnotes`, are XML. Links have the ids link0, link1..."""
    related = [(name, name, f"{name}.xml") for name in parts]
    related += [(f"link{position}", "hyperlink", address) for position, address in enumerate(links)]
    files = {
        "_rels/.rels": _relations([("main", "officeDocument", "word/document.xml")]),
        "word/_rels/document.xml.rels": _relations(related),
        "word/document.xml": f"<w:document {_NAMESPACES}><w:body>{''.join(body)}</w:body></w:document>",
        **{f"word/{name}.xml": f"<w:{name} {_NAMESPACES}>{xml}</w:{name}>" for name, xml in parts.items()},
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _relations(related):
    entries = "".join(
        f'<Relationship Id="{name}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for name, kind, target in related
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{entries}</Relationships>'


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*contents, style=None, settings=""):
    """Here and in `cell`, a content is text unless it starts with `<`."""
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{named}{settings}</w:pPr>{_as_xml(contents, run)}</w:p>"


def cell(*contents, settings=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{_as_xml(contents, paragraph)}</w:tc>"


def row(*cells, settings=""):
    return f"<w:tr><w:trPr>{settings}</w:trPr>{_as_xml(cells, cell)}</w:tr>"


def table(*rows):
    """A row is XML or a list of cells."""
    return f"<w:tbl>{''.join(each if isinstance(each, str) else row(*each) for each in rows)}</w:tbl>"


def _as_xml(contents, wrap):
    return "".join(content if content.startswith("<") else wrap(content) for content in contents)
