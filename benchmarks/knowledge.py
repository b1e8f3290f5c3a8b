"""Times reading, indexing and searching a 1,000-page knowledge base in each large format.

Run it from the project's root: python -m benchmarks.knowledge
"""

import random
import statistics
import textwrap
import time
from dataclasses import dataclass
from itertools import accumulate

from jurybox.knowledge.index import Index
from jurybox.knowledge.reading import read_document
from tests.support import documents

PAGES = 1000
TARGET_SECONDS = 30

chance = random.Random(0)
SYLLABLES = [
    start + vowel + end for start in "bcdfghklmnprstvw" for vowel in "aeiou" for end in ("", "n", "r")
]
WORDS = [
    "".join(chance.choices(SYLLABLES, k=min(1 + rank // 40, chance.randint(2, 4)))) for rank in range(20_000)
]
# As in real language, the word of rank n has 1/n of the commonest word's frequency.
FREQUENCIES = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


@dataclass(frozen=True)
class Page:
    title: str
    paragraphs: list[str]
    table: list[list[str]]


def phrase(words: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=FREQUENCIES, k=words)).capitalize()


def new_page() -> Page:
    paragraphs = [" ".join(f"{phrase(16)}." for _ in range(6)) for _ in range(5)]
    return Page(phrase(4), paragraphs, [[phrase(2) for _ in range(3)] for _ in range(4)])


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


def search_milliseconds(index: Index, query: str) -> float:
    start = time.perf_counter()
    index.search(query, 5)
    return (time.perf_counter() - start) * 1000


def main() -> None:
    pages = [new_page() for _ in range(PAGES)]
    queries = [phrase(15) for _ in range(1000)]
    print(f"{PAGES:,} pages. Reading and indexing should take under {TARGET_SECONDS} s together.")
    print("format    characters  passages    read   index  median search  2 MB query")
    for extension, build in {"pdf": as_pdf, "docx": as_word, "md": as_markdown}.items():
        content = build(pages)
        start = time.perf_counter()
        sections = read_document(f"handbook.{extension}", content).sections
        read = time.perf_counter()
        index = Index([f"{section.heading}\n{section.text}" for section in sections])
        indexed = time.perf_counter()
        search = statistics.median(search_milliseconds(index, query) for query in queries)
        longest = search_milliseconds(index, phrase(400_000)[:2_000_000])
        print(
            f"{extension:<9}{sum(len(section.text) for section in sections):>11,}{len(sections):>10,}"
            f"{read - start:>6.1f} s{indexed - read:>6.1f} s{search:>12.2f} ms{longest:>9.1f} ms"
        )


if __name__ == "__main__":
    main()
