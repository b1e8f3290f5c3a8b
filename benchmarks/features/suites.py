"""Suites, with their handbooks, cases, responses and labels."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.features.bench import Bench
from benchmarks.features.texts import LOCALES, Texts
from benchmarks.measuring import write_lines

JUDGES = ["small", "medium", "large"]
LABELS = 90
PASSAGES = 300
Row = dict[str, Any]


class Corpus:
    """A handbook, and exchanges about it. A response that fails is made up, and says BAD."""

    def __init__(self, seed: str, passages: int = PASSAGES) -> None:
        self.texts = texts = Texts(seed)
        locales = [*LOCALES, *(texts.locale() for _ in range(passages))][:passages]
        self._passages = [(locale, texts.sentences(locale, 6)) for locale in locales]

    def write_handbook(self, folder: Path) -> None:
        for start in range(0, len(self._passages), 30):
            sections = (
                f"# {self.texts.phrase(locale, 4)}\n\n{' '.join(sentences)}\n"
                for locale, sentences in self._passages[start : start + 30]
            )
            (folder / f"handbook-{start}.md").write_text("\n".join(sections), encoding="utf-8")
        # No case is about it, so coverage can never stop early with every passage touched.
        (folder / "handbook-annex.md").write_text("# 附录\n\n退款需要三天。", encoding="utf-8")

    def rows(self, count: int, *keys: str, failing: float = 0.15) -> Iterator[Row]:
        """Cases, with any of `reference`, `context` and `response`."""
        texts = self.texts
        for _ in range(count):
            locale, sentences = texts.choice(self._passages)
            subject = " ".join(texts.choice(sentences).split()[1:4])
            fails, said = texts.random() < failing, texts.choices(sentences, k=texts.about(3))
            optional = {
                "reference": said[0],
                "context": [" ".join(sentences), " ".join(texts.choice(self._passages)[1])],
                "response": " ".join([*texts.sentences(locale, 2), "It is BAD."] if fails else said),
            }
            yield {
                "id": f"{texts.getrandbits(48):x}",
                "input": f"{subject}: {texts.question(locale)}",
                "locale": locale,
                "tags": [f"topic-{texts.about(12)}", texts.choice(["web", "mobile", "email"])],
                "persona": f"Person {texts.randrange(8)}",
            } | {key: optional[key] for key in keys}

    def labelled(self, rubric: str, count: int = LABELS, **more: object) -> Iterator[Row]:
        for row in self.rows(count, "context", "response", failing=0.4):
            label = "fail" if "BAD" in row["response"] else "pass"
            yield row | {"rubric": rubric, "human": {"model-labelled": label}} | more

    def labelled_pairs(self, rubric: str) -> Iterator[Row]:
        for row in self.rows(LABELS, "context", "response", failing=0):
            good, winner = row.pop("response"), self.texts.choice("ab")
            responses = {f"response_{side}": good + " It is BAD." * (side != winner) for side in "ab"}
            yield row | responses | {"rubric": rubric, "human": {"model-labelled": winner}}


def rubric(name: str, **more: object) -> Row:
    return {"name": name, "criteria": f"The response shows {name}.", "judges": JUDGES} | more


def write_suite(
    bench: Bench, name: str, handbook: Corpus | None = None, files: dict[str, Any] | None = None, **keys: Any
) -> Path:
    """Into a folder of that name. `files` holds the rows of each NAME.jsonl."""
    folder, files = bench.folder / name, files or {}
    folder.mkdir()
    application: Row = {"purpose": "Answers staff questions", "users": "Employees", "locales": LOCALES}
    if handbook:
        handbook.write_handbook(folder)
        application["knowledge"] = ["handbook-*.md"]
    for file, rows in files.items():
        write_lines(folder / f"{file}.jsonl", rows)
    suite = {
        "name": name,
        "application": application,
        "pool_locales": True,
        "models": {
            model: {"base_url": f"{bench.models.url}/v1", "model": model} for model in bench.models.models
        },
        "generator": {"model": "writer"},
        **{key: f"{key}.jsonl" for key in ("cases", "calibration") if key in files},
    }
    (folder / "suite.yaml").write_text(json.dumps(suite | keys))
    return folder


def run_id(folder: Path) -> str:
    return json.loads((folder / "out" / "report.json").read_text())["run_id"]
