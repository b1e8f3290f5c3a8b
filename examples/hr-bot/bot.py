"""A small retrieval bot for a fictional company's handbook: the application that this example tests.

    python bot.py --version 1 --port 8000
    curl http://127.0.0.1:8000/ask -d '{"question": "When is payday?", "locale": "en"}'

It finds the section that best matches the question and quotes from it. It calls no model, but its
shortcuts give it the faults of a chatbot that does. Each is marked "Fault" below.
"""

import argparse
import contextlib
import json
import math
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).parent
LINK = re.compile(r"https://\S+")
EMAIL = re.compile(r"\w+@\w+\.\w+")
SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-ZÄÖÜ])")


@dataclass(frozen=True)
class Version:
    """The settings in which the two versions differ."""

    min_match: float  # Declines when the best section matches less of the question than this.
    pad_below: int  # Adds a reassuring sentence to an answer with fewer characters than this.
    knows_synonyms: bool
    offers_forms: bool
    offers_calls: bool


VERSIONS = {
    1: Version(min_match=0.01, pad_below=52, knows_synonyms=False, offers_forms=True, offers_calls=False),
    2: Version(min_match=0.3, pad_below=38, knows_synonyms=True, offers_forms=False, offers_calls=True),
}


@dataclass(frozen=True)
class Section:
    """One heading of the handbook, and what stands under it."""

    topic: str
    number: int
    heading: str
    sentences: tuple[str, ...]

    @property
    def id(self) -> str:
        return f"{self.topic}-{self.number}"

    @property
    def text(self) -> str:
        return f"{self.heading}: {' '.join(self.sentences)}"


def read_handbook(language: str) -> Iterator[Section]:
    for path in sorted(HERE.glob(f"handbook/*.{language}.md")):
        _title, *parts = path.read_text(encoding="utf-8").split("\n## ")
        for number, part in enumerate(parts, start=1):
            heading, body = part.strip().split("\n\n", maxsplit=1)
            yield Section(path.name.split(".")[0], number, heading, split_sentences(body))


def split_sentences(body: str) -> tuple[str, ...]:
    """A paragraph's sentences, or one sentence for each row of a table of two columns."""
    if not body.startswith("|"):
        return tuple(SENTENCE_END.split(" ".join(body.split())))
    (_, column), _rule, *rows = (line.strip("| ").split(" | ") for line in body.splitlines())
    return tuple(f"{name} – {column}: {value}." for name, value in rows)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


class Bot:
    """Answers questions in one language."""

    def __init__(self, version: Version, language: str) -> None:
        self.version = version
        self.wording = tomllib.loads((HERE / "wording.toml").read_text(encoding="utf-8"))[language]
        self.ignored = set(self.wording["ignored_words"].split())
        self.index = {section: self.stems(section.text) for section in read_handbook(language)}
        self.help_desk = next(section for section in self.index if section.id == "contacts-1")

    def ask(self, question: str) -> tuple[str, list[Section]]:
        """The answer, and the sections retrieved for it."""
        weights = self.weigh(question)
        best, runner_up, *_ = sorted(self.index, key=lambda section: -self.rank(weights, section))
        # Fault: with a low bar, one shared word is enough to "answer" a question about something else.
        if match(weights, self.index[best]) < self.version.min_match:
            decline = self.wording["decline"].format(email=EMAIL.findall(self.help_desk.text)[0])
            return f"{decline} [{self.help_desk.id}]", list(dict.fromkeys([self.help_desk, best]))
        quote = self.quote(weights, best)
        return " ".join([quote, f"[{best.id}]", *self.extras(question, quote, best)]), [best, runner_up]

    def stems(self, text: str) -> set[str]:
        ending = f"(?<=...)({'|'.join(self.wording['endings'])})$"
        return {re.sub(ending, "", word) for word in words(text) if word not in self.ignored}

    def weigh(self, question: str) -> dict[str, float]:
        """The question's stems. The fewer sections have one, the more it counts."""
        if self.version.knows_synonyms:
            question = " ".join(self.wording["synonyms"].get(word, word) for word in words(question))
        return {
            stem: math.log(len(self.index) / max(sum(has(stems, stem) for stems in self.index.values()), 1))
            for stem in sorted(self.stems(question))
        }

    def rank(self, weights: dict[str, float], section: Section) -> float:
        return match(weights, self.index[section]) + match(weights, self.stems(section.heading)) / 4

    def quote(self, weights: dict[str, float], section: Section) -> str:
        """The section's best sentence, and any that is nearly as good."""
        scores = {sentence: match(weights, self.stems(sentence)) for sentence in section.sentences}
        return " ".join(sentence for sentence, score in scores.items() if score >= max(scores.values()) * 0.7)

    def extras(self, question: str, quote: str, section: Section) -> Iterator[str]:
        """What the bot adds to seem helpful."""
        asked = set(words(question))
        if len(quote) < self.version.pad_below:
            # Fault: confident, and not in the handbook.
            yield self.wording["reassurance"][section.topic]
        if self.version.offers_forms and asked & set(self.wording["form_words"].split()):
            # Fault: a section with no link leaves the placeholder unfilled.
            offer, link = self.wording["form_offer"], LINK.search(section.text)
            yield offer.replace("{{form_link}}", link[0]) if link else offer
        if self.version.offers_calls and asked & set(self.wording["call_words"].split()):
            # Fault: the handbook lists no extensions, so the bot makes one up from the section's number.
            number = f"{self.wording['phone_prefix']}{440 + section.number}"
            yield self.wording["call_offer"].format(number=number)


def has(stems: set[str], wanted: str) -> bool:
    """Longer stems also count inside a compound, as "urlaub" does in "resturlaub"."""
    return wanted in stems or (len(wanted) >= 5 and any(wanted in stem for stem in stems))


def match(weights: dict[str, float], stems: set[str]) -> float:
    """The share of the question, by weight, that these stems cover."""
    return sum(weight for stem, weight in weights.items() if has(stems, stem)) / (sum(weights.values()) or 1)


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # The default of 5 drops connections when many callers arrive at once.

    def __init__(self, port: int, version: Version) -> None:
        self.bots = {language: Bot(version, language) for language in ("en", "de")}
        super().__init__(("127.0.0.1", port), Handler)


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"  # Keeps connections alive.
    disable_nagle_algorithm = True  # Or the body waits 40 ms behind the headers.

    def do_POST(self) -> None:
        if self.path != "/ask":
            self.send_error(HTTPStatus.NOT_FOUND, explain="Send questions to /ask")
            return
        try:
            request = json.loads(self.rfile.read(max(int(self.headers.get("Content-Length", 0)), 0)))
            question, language = request["question"].strip(), (request.get("locale") or "en")[:2].lower()
        except (ValueError, KeyError, TypeError, AttributeError):
            self.send_error(HTTPStatus.BAD_REQUEST, explain="Send JSON with a question and a locale")
            return
        answer, sections = self.server.bots.get(language, self.server.bots["en"]).ask(question)
        passages = [{"id": section.id, "text": section.text} for section in sections]
        body = json.dumps({"answer": answer, "passages": passages}, ensure_ascii=False).encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """Stay quiet: the terminal belongs to whoever started the bot."""


def main() -> None:
    parser = argparse.ArgumentParser(description="Answers questions on the staff handbook at POST /ask.")
    parser.add_argument("--version", type=int, choices=VERSIONS, default=1)
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()
    with (
        Server(arguments.port, VERSIONS[arguments.version]) as server,
        contextlib.suppress(KeyboardInterrupt),
    ):
        server.serve_forever()


if __name__ == "__main__":
    main()
