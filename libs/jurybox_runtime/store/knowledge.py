"""A knowledge base's passages, as services read and retrieve them."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import zip_longest
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

from jurybox_proto.record_pb2 import Passage, Record
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.tables.gateway import knowledge

if TYPE_CHECKING:
    from jurybox.knowledge.index import Index

PASSAGES_PER_INPUT = 3
PASSAGES_PER_CLAIM = 2
MOST_PASSAGES = 16
MOST_CHARACTERS = 16_000
INDEXES_KEPT = 4


def read_passages(connection: Connection, project: str, digest: str) -> list[Passage]:
    query = select(knowledge.c.body).where(knowledge.c.project == project, knowledge.c.digest == digest)
    return [Passage.FromString(body) for body in connection.scalars(query.order_by(knowledge.c.number))]


def index_of(passages: Sequence[Passage]) -> "Index":
    from jurybox.knowledge.index import Index  # runs with no knowledge base never load it

    return Index([f"{passage.id}\n{passage.text}" for passage in passages])


async def passages_for(database: Database, project: str, digest: str, record: Record) -> list[Passage]:
    """The passages that bear on a record's input and on each claim of its response, in document order."""
    retriever = _retriever(project, digest)
    return await asyncio.get_running_loop().run_in_executor(
        retriever.thread, retriever.retrieve, database, record
    )


class _Retriever:
    """Has one thread, so its index is built once, and those who wait for that hold up nobody else."""

    def __init__(self, project: str, digest: str) -> None:
        self.thread = ThreadPoolExecutor(1, "retrieve")
        self._key = project, digest
        self._passages: list[Passage] = []
        self._index: Index | None = None

    def retrieve(self, database: Database, record: Record) -> list[Passage]:
        from jurybox_core.claims import split_claims

        index = self._index = self._index or self._build(database)
        # A follow-up such as "And in Germany?" names its subject in the turn before.
        earlier = [turn.content for turn in record.history if turn.role == "user"][-1:]
        claims = split_claims(record.response, record.locale)
        rankings = [index.search(query, PASSAGES_PER_INPUT) for query in (record.input, *earlier)]
        rankings += (index.search(claim.text, PASSAGES_PER_CLAIM) for claim in claims)
        # Every query gets its best passage before any gets its second.
        in_turn = (number for rank in zip_longest(*rankings) for number in rank if number is not None)
        chosen: list[int] = []
        room = MOST_CHARACTERS
        for number in dict.fromkeys(in_turn):
            size = len(self._passages[number].text)
            if len(chosen) < MOST_PASSAGES and size <= room:
                chosen.append(number)
                room -= size
        return [self._passages[number] for number in sorted(chosen)]

    def _build(self, database: Database) -> "Index":
        with database.reading() as connection:
            self._passages = read_passages(connection, *self._key)
        return index_of(self._passages)


# A digest names its content, so all services of a process can share one index of it.
_retriever = lru_cache(maxsize=INDEXES_KEPT)(_Retriever)
