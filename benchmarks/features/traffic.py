"""Reading a chat log in which each request repeats the turns before it."""

from collections.abc import Iterator

from benchmarks.features.bench import Bench
from benchmarks.features.suites import Row, write_suite
from benchmarks.features.texts import LOCALES, Texts

CONVERSATIONS = 500


def _log(count: int) -> Iterator[Row]:
    texts = Texts("traffic")
    for number in range(count):
        locale = texts.locale()
        messages = [{"role": "system", "content": " ".join(texts.sentences(locale, 6))}]
        for _ in range(texts.about(3)):
            messages.append({"role": "user", "content": texts.question(locale)})
            messages.append({"role": "assistant", "content": " ".join(texts.sentences(locale, 3))})
            # Calls with no id are joined by their words.
            yield {"messages": messages} | ({"session_id": f"session-{number}"} if number % 2 else {})


def traffic(bench: Bench) -> None:
    count = bench.many(CONVERSATIONS)
    write_suite(bench, "traffic", files={"log": _log(count)})
    words = f"traffic import log.jsonl --to traffic.jsonl --locale {' --locale '.join(LOCALES)}"
    bench.command("`traffic import`", f"{count:,} conversations", "traffic", words)
