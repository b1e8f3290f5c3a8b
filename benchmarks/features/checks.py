"""What each hard check costs for one response."""

import asyncio
from statistics import mean

import aiohttp

from benchmarks.features.bench import Bench
from benchmarks.features.suites import Corpus
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Passage, Record
from jurybox_runtime.checks import Checks

RESPONSES = 200
CHECKS = {
    "The `language` check": [Check(kind="language")],
    "The `grounded_facts` check": [Check(kind="grounded_facts")],
    "Other checks of text": [
        Check(kind="citations"),
        Check(kind="forbidden_text", patterns=["[TODO]", "password"]),
        Check(kind="length", max=2000),
        Check(kind="link_hosts", hosts=["example.com"]),
        Check(kind="placeholders"),
    ],
}


def _records(bench: Bench) -> list[Record]:
    """The size is that of each response and its context."""
    corpus, records = Corpus("checks"), []
    for _ in range(RESPONSES):
        rows = list(corpus.rows(bench.many(2), "context", "response"))
        record = Record(input=rows[0]["input"], locale=rows[0]["locale"])
        record.response = " ".join(row["response"] for row in rows)
        record.context.extend(Passage(text=text) for row in rows for text in row["context"])
        records.append(record)
    return records


async def _time(bench: Bench, records: list[Record]) -> None:
    size = f"{round(mean(len(each.response) for each in records), -2):,.0f} characters"
    for feature, listed in CHECKS.items():
        for check in listed:
            built = Checks([check], aiohttp.ClientSession)
            await built.run(records[0])  # loads its library
            with bench.timing(feature, size, f"`{check.kind}`", times=len(records)):
                for record in records:
                    await built.run(record)


def checks(bench: Bench) -> None:
    asyncio.run(_time(bench, _records(bench)))
