import pytest

MARKDOWN = {
    "headings": ("# Leave\n## **Carry**-over {#carry}\nFive.", [("Leave > Carry-over", "Five.")]),
    "pasted": ("#\xa0Leave\n\x1b[32mFive.\x1b[0m", [("Leave", "Five.")]),
    "underlined": ("Sick\nleave\n=====\nFive.", [("Sick leave", "Five.")]),
    "front matter": ("---\ntitle: 'Leave'\ndraft: no\n---\n# Leave\nFive.", [("Leave", "Five.")]),
    "toml front matter": ('+++\ntitle = "Leave"\n+++\nFive.', [("Leave", "Five.")]),
    "rules": ("---\nFive days.\n\n---\nSix.", [("", "Five days.\n\nSix.")]),
    "fence": ("# A\n```\n# no heading\n```", [("A", "```\n# no heading\n```")]),
    "table": ("a | b\n:-|-:\n1\\|2 |   3 | extra", [("", "| a | b |\n| 1\\|2 | 3 | extra |")]),
    "table in a list": (
        "- x\n\n  |a|b|\n  |-|-|\n  |1|2|\n- y",
        [("", "- x\n\n| a | b |\n| 1 | 2 |\n\n- y")],
    ),
    "links": ("See [it][1].\n\n[1]: https://a.example", [("", "See [it][1].\n\n[1]: https://a.example")]),
    "link after a heading": ("# A\n[1]: https://a.example", [("A", "[1]: https://a.example")]),
    "placeholder": ("Write to <name>.", [("", "Write to <name>.")]),
    "comments": ("<!-- old -->\n\nFive.<!-- six -->", [("", "Five.")]),
    "html": ("<table><tr><td>a<td>b\n\n<tr><td>1<td>2</table>", [("", "| a | b |\n| 1 | 2 |")]),
    "embedded picture": ("![Map](data:image/png;base64,AAAA==)", [("", "![Map]()")]),
    "deep quotes": (">" * 500 + " Five.", [("", ">" * 500 + " Five.")]),
}
HTML = {
    "headings": (
        "<h1>Leave</h1><h2>Carry-<b>over</b><a href=#c>¶</a></h2>Five.",
        [("Leave > Carry-over", "Five.")],
    ),
    "unshown": (
        "<title>t</title><style>s</style><nav>n</nav>Fi<script>x</script>ve<!--c-->.",
        [("", "Five.")],
    ),
    "spaces": ("<p>a\n  <i>b</i>&nbsp;c<br>d<p>10<sup>2</sup>", [("", "a b c\nd\n\n10^2")]),
    "changes": ("<del>20</del><ins>25</ins>", [("", "25")]),
    "preformatted": ("<pre>a\n  b</pre>", [("", "a\n  b")]),
    "lists": ("<ol start=3><li><p>a<li>b<ul><li>c</ul></ol>", [("", "3. a\n\n4. b\n\n- c")]),
    "links": ("<a href=mailto:hr@a.example>HR</a> <a href=/x>x</a>", [("", "HR (hr@a.example) x")]),
    "folded": ("<details><summary>When?</summary><div hidden>May.</div></details>", [("", "When?\n\nMay.")]),
    "after the end": ("<html><body>a</body></html><p>b", [("", "a\n\nb")]),
    "xhtml": ('<?xml version="1.0" encoding="utf-8"?><html><p>ä</p></html>', [("", "ä")]),
    "merged cells": (
        "<table><caption>Days</caption><tr><th>Land<th colspan=2>Days"
        "<tr><td rowspan=2>DE<td>1<td>2<tr><td>3<td>4",
        [("", "Days\n\n| Land | Days | Days |\n| DE | 1 | 2 |\n| DE | 3 | 4 |")],
    ),
    "layout table": ("<table><tr><td><h1>Leave</h1>Five.<td>Six.</table>", [("Leave", "Five.\n\nSix.")]),
}


@pytest.mark.parametrize("case", MARKDOWN)
def test_markdown_is_cut_at_its_headings_and_keeps_its_text(read, case):
    source, expected = MARKDOWN[case]
    assert read("a.md", source) == expected


@pytest.mark.parametrize("case", HTML)
def test_html_gives_what_a_reader_would_see(read, case):
    source, expected = HTML[case]
    assert read("a.html", source) == expected


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [("ISO-8859-7", "iso-8859-7", "Άδεια"), ("iso-8859-1", "cp1252", "5 €"), ("iso-8859-1", "utf-8", "für")],
)
def test_a_page_is_read_in_its_declared_encoding_unless_it_is_utf8(read, declared, encoding, text):
    assert read("a.html", f'<meta charset="{declared}"><p>{text}'.encode(encoding)) == [("", text)]


def test_plain_text_has_only_underlined_headings(read):
    assert read("a.txt", "Leave\n=====\n\n# 5 days\n\nPay\n---\nMonthly.") == [
        ("Leave", "# 5 days"),
        ("Leave > Pay", "Monthly."),
    ]
