"""Recall@5 of the knowledge index, beside plain BM25."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import bm25s

from jurybox.knowledge.index import Index
from jurybox.knowledge.reading import read_document
from jurybox_core.claims import split_claims

EXAMPLE = Path(__file__).parents[2] / "examples" / "hr-bot"
FIRST = 5


class Trial(NamedTuple):
    corpus: str
    asked: str
    passages: list[str]
    # Each with the numbers of its right passages.
    queries: list[tuple[str, set[int]]]


def mtrag_trials(rows: list[dict[str, Any]]) -> Iterator[Trial]:
    turns = {row["input"]: row for row in rows if row["context"]}.values()
    passages = sorted({text for turn in turns for text in turn["context"]})
    right = [(turn, {passages.index(text) for text in turn["context"]}) for turn in turns]
    questions = [(turn["input"], numbers) for turn, numbers in right]
    yield Trial("MTRAG", "questions, without their earlier turns", passages, questions)
    sentences = [
        (claim.text, numbers) for turn, numbers in right for claim in split_claims(turn["reference"])
    ]
    yield Trial("MTRAG", "sentences of reference answers", passages, sentences)


def example_trials() -> Iterator[Trial]:
    """The right passage is the one of the case's topic that shares the most words with its reference."""
    files = sorted(EXAMPLE.glob("handbook/*.md"))
    sections = [each for file in files for each in read_document(file.name, file.read_bytes()).sections]
    passages = [f"{section.heading}\n{section.text}" for section in sections]
    cases = [json.loads(line) for line in (EXAMPLE / "cases.jsonl").read_bytes().splitlines()]
    for locale, language in ("en", "English"), ("de", "German"):
        queries = []
        for case in (
            case for case in cases if case["locale"] == locale and "out-of-scope" not in case["tags"]
        ):
            file, words = f"{case['tags'][0]}.{locale}.md", set(_words(case["reference"]))
            shared = {
                number: len(words.intersection(_words(section.text)))
                for number, section in enumerate(sections)
                if section.document == file
            }
            queries.append((case["input"], {max(shared, key=shared.__getitem__)}))
        yield Trial("`examples/hr-bot`", f"{language} questions", passages, queries)


def table(trials: list[Trial]) -> Iterator[str]:
    yield "| corpus | queries | BM25 on lower-cased words between spaces | Jurybox |\n|---|---|---|---|"
    for corpus, asked, passages, queries in trials:
        plain, index = bm25s.BM25(k1=1.2, b=0.75), Index(passages)
        plain.index(list(map(_words, passages)), show_progress=False)
        by_plain = [(-plain.get_scores(_words(query))).argsort(kind="stable")[:FIRST] for query, _ in queries]
        by_index = [index.search(query, FIRST) for query, _ in queries]
        recalls = " | ".join(f"{_recall(queries, found):.2f}" for found in (by_plain, by_index))
        yield f"| {len(passages)} passages of {corpus} | {len(queries)} {asked} | {recalls} |"


def _recall(queries: list[tuple[str, set[int]]], found: list[Any]) -> float:
    return mean(
        len(right.intersection(first)) / min(len(right), FIRST)
        for (_, right), first in zip(queries, found, strict=True)
    )


def _words(text: str) -> list[str]:
    return text.lower().split()
