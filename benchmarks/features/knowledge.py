"""Reading, indexing and searching a knowledge base in each large format."""

import os
import textwrap
from dataclasses import dataclass
from functools import partial

from benchmarks.features.bench import Bench
from benchmarks.features.texts import Texts
from benchmarks.measuring import cpu_seconds_of
from jurybox.knowledge.index import Index
from jurybox.knowledge.reading import read_document
from tests.support import documents

PAGES = 100
SEARCHES = 1000


@dataclass(frozen=True)
class Page:
    title: str
    paragraphs: list[str]
    table: list[list[str]]


def new_page(texts: Texts) -> Page:
    paragraphs = [" ".join(texts.sentence("en") for _ in range(6)) for _ in range(5)]
    table = [[texts.phrase("en", 2) for _ in range(3)] for _ in range(4)]
    return Page(texts.phrase("en", 4), paragraphs, table)


def as_pdf(pages: list[Page]) -> bytes:
    return documents.pdf(
        *(
            [
                documents.Text(page.title, size=16),
                *(line for text in page.paragraphs for line in [*textwrap.wrap(text, 90), ""]),
                *("   ".join(row) for row in page.table),
                documents.Text(f"Handbook, page {number}", size=9, y=30),
            ]
            for number, page in enumerate(pages, 1)
        )
    )


def as_word(pages: list[Page]) -> bytes:
    body = []
    for page in pages:
        body.append(documents.paragraph(page.title, style="Heading1"))
        # Editing leaves a real file's paragraphs in many runs.
        body += [
            documents.paragraph(*textwrap.wrap(text, 40, drop_whitespace=False)) for text in page.paragraphs
        ]
        body.append(documents.table(*page.table))
    return documents.word(*body)


def as_markdown(pages: list[Page]) -> bytes:
    blocks = []
    for page in pages:
        header, *rows = (f"| {' | '.join(row)} |" for row in page.table)
        blocks += [f"# {page.title}", *page.paragraphs, "\n".join([header, "|---|---|---|", *rows])]
    return "\n\n".join(blocks).encode()


def knowledge(bench: Bench) -> None:
    texts, size = Texts("knowledge"), f"{bench.many(PAGES):,} pages"
    with_readers = partial(cpu_seconds_of, os.getpid())  # documents are read in a process of their own
    pages = [new_page(texts) for _ in range(bench.many(PAGES))]
    for kind, ending, build in (
        ("PDF", "pdf", as_pdf),
        ("Word", "docx", as_word),
        ("Markdown", "md", as_markdown),
    ):
        content = build(pages)
        with bench.timing("Reading a document", size, kind, cpu=with_readers):
            sections = read_document(f"handbook.{ending}", content).sections
    Index(["This loads the library."])
    with bench.timing("Indexing it", size):
        index = Index([f"{section.heading}\n{section.text}" for section in sections])
    queries = [texts.question("en") for _ in range(SEARCHES)]
    with bench.timing("A search of it", size, times=SEARCHES):
        for query in queries:
            index.search(query, 5)
