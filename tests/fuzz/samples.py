"""Sound input that uses as many of each reader's paths as it can."""

import io

import xlsxwriter

from tests.support.documents import Text, cell, paragraph, pdf, table, word

CALL = {"name": "book", "arguments": {"days": 2}, "result": "L-7"}
ROWS = [
    {
        "id": "7",
        "input": "Wie lange für März?",
        "history": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hi", "passages": 1}],
        "context": ["25 days", {"id": "p", "text": "In May"}],
        "reference": "25",
        "locale": "de-DE",
        "tags": ["leave"],
        "response": "25",
        "tool_calls": [CALL],
        "latency_ms": 1.5,
        "rubric": "quality",
        "human": {"r1": "pass"},
        "judges": {"small": "pass", "large": None},
        "chosen": "random",
        "expected": {"days": 25},
        "own": {"team": "HR"},
    },
    {"input": "Why?", "response_a": "So.", "response_b": "No.", "judges": {"j": {"ab": "a", "ba": "tie"}}},
    {
        "input": "Book.",
        "scenario": {"persona": "New", "goal": "A room", "max_turns": 3},
        "expected_calls": [CALL],
    },
]

# Nothing is ever sent to these addresses: the suite is only read.
MODEL = {"base_url": "https://llm.example.com/v1?v=1", "model": "m", "api_key_env": "KEY", "concurrency": 2}
HTTP = {
    "url": "https://bot.example.com/{{id}}",
    "headers": {"Authorization": "Bearer ${KEY}"},
    "body": {"q": "{{input}}", "s": "{{session}}", "n": [1.5, None]},
    "answer": "choices[0].text",
    "session": "id",
    "done": "done",
}
SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "$id": "urn:a",
    "$defs": {"a": {"pattern": "^a", "$anchor": "a"}},
    "properties": {"a": {"$ref": "#/$defs/a"}},
    "allOf": [{"maximum": 3}],
}
SUITE = {
    "name": "hr",
    "application": {"purpose": "Answers", "users": "Staff", "knowledge": ["*.md"], "locales": ["en", "de"]},
    "personas": [{"name": "New", "background": "First week", "style": "Polite"}],
    "models": {"a": MODEL | {"price": {"input": 1, "output": 2}, "parameters": {"top_p": 0.5}}},
    "targets": {"current": {"model": "a"}, "next": {"http": HTTP}},
    "generator": {"model": "a"},
    "checks": [
        {"kind": "json_schema", "schema": SCHEMA},
        {"kind": "link_hosts", "hosts": ["*.example.com:443"], "veto": True},
        {"kind": "citations", "form": "[{id}]", "min": 1},
    ],
    "judges": {"words": {"heuristic": "context_overlap", "threshold": 0.5}},
    "rubrics": [
        {"preset": "completeness", "judges": ["a", "words"]},
        {
            "name": "tone",
            "criteria": "Kind.",
            "options": ["good", "fair", "poor"],
            "passing": ["good", "fair"],
            "descriptions": {"poor": "Rude"},
            "anchors": [{"option": "good", "example": "Gladly.", "locale": "en"}],
        },
        {"name": "better", "criteria": "Better.", "mode": "pairwise", "judges": ["a"]},
    ],
    "release": {"baseline": "current", "candidate": "next"},
    "columns": {"input": "Question"},
}

NUMBERED = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
WORD = word(
    paragraph("Leave", style="H"),
    paragraph("You get 25 days.", '<w:r><w:footnoteReference w:id="1"/></w:r>', settings=NUMBERED),
    paragraph('<w:hyperlink r:id="link0"><w:r><w:t>More</w:t></w:r></w:hyperlink>', settings=NUMBERED),
    table(
        [
            cell("Days", settings='<w:gridSpan w:val="2"/>'),
            cell("In", settings='<w:vMerge w:val="restart"/>'),
        ],
        ["25", "30", cell("", settings="<w:vMerge/>")],
    ),
    links=["https://example.com"],
    styles='<w:style w:styleId="H"><w:name w:val="heading 1"/><w:basedOn w:val="H"/></w:style>',
    footnotes=f'<w:footnote w:id="1">{paragraph("In full years.")}</w:footnote>',
    numbering=(
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
        '<w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    ),
)
WORD_PARTS = [f"word/{name}.xml" for name in ("document", "document", "styles", "footnotes", "numbering")]
DOCUMENTS = {
    "a.pdf": pdf(
        [Text("Leave", 20), "You get 25 days.", "", "Ask first."], ["More."], bookmarks=[("Leave", 1)]
    ),
    "a.docx": WORD,
    "a.md": (
        b"---\ntitle: Leave\n---\n# Days {#a}\n\n- a\n\n"
        b"> | a | b |\n> |-|-|\n> | 1 | 2 |\n\n<p>So.</p>\n\nB\n==\nc"
    ),
    "a.html": (
        b"<meta charset=utf-8><h1>Leave</h1><ol start=2><li><a href=https://example.com>25</a><br>days</ol>"
        b"<table><thead><tr><th colspan=2>a<tbody><tr><td rowspan=2>1<td>2<tr><td>3</table><pre>a<br>b</pre>"
    ),
    "a.txt": b"Leave\n=====\nYou get 25 days.\n\n\x1b[1mAsk\x1b[0m first.",
}


def workbook():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, date = book.add_worksheet(), book.add_format({"num_format": "yyyy-mm-dd"})
        sheet.write_row(0, 0, ["id", "input", "response", "when", "took"])
        sheet.write_row(1, 0, [1.5, "", True])
        sheet.write_row(2, 0, [2, "", "=1+1"])
        sheet.merge_range(1, 1, 2, 1, "How long?")
        sheet.write_number(1, 3, 45_000.5, date)
        sheet.write_number(1, 4, 1.5, book.add_format({"num_format": "[h]:mm"}))
    return content.getvalue()
