"""The steps that every order goes through."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property

from sqlalchemy import Connection

from jurybox_generator import queries, sifting
from jurybox_generator.asking import Author
from jurybox_generator.probation import Probation
from jurybox_proto.bus_pb2 import Ending, Outcome
from jurybox_proto.generation_pb2 import Draft, Generation
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.drafts import DraftState, read_drafts, read_generation
from jurybox_runtime.store.journal import write_entries
from jurybox_runtime.store.rows import Revision
from jurybox_runtime.work.job import Job


class OrderWork(ABC):
    """One revision of an order. Each step can be repeated, and a resumed order begins with `prepare`."""

    def __init__(self, database: Database, callers: Callers, revision: Revision) -> None:
        self.database = database
        self.callers = callers
        self.run = revision.key.of_run
        self.spec = revision.spec
        self.suite = revision.spec.suite
        self.revision = revision

    @cached_property
    def author(self) -> Author:
        """Made only when it is needed, since an order for themes may have no model."""
        return Author(self.callers, self.revision)

    @cached_property
    def probation(self) -> Probation:
        return Probation(self.author.name)

    async def do(self, job: Job) -> None:
        if job.task.HasField("write"):
            drafts = await self.database.read(
                queries.open_drafts, self.run, range(job.task.write.start, job.task.write.end)
            )
            await self.write(job, drafts)
            return
        if job.task.HasField("prepare") and not await self.database.read(queries.has_drafts, self.run):
            drafts_to_add = await self.prepare(job, await self.database.read(read_generation, self.run))
            await self.database.write(queries.add_drafts, self.run, drafts_to_add)
        job.outcome.CopyFrom(await asyncio.to_thread(self._sift))

    @abstractmethod
    async def prepare(self, job: Job, generation: Generation) -> Iterable[tuple[DraftState, Draft]]:
        """Settle what is to be written. `generation` holds whatever an earlier try already paid for."""

    async def write(self, job: Job, drafts: dict[int, Draft]) -> None:
        return

    def sieve(self, connection: Connection, written: list[Draft]) -> Callable[[Draft], str | None]:
        """What says why one of those drafts is turned down, if it is."""
        return lambda _: None

    def deliver(self, connection: Connection, generation: Generation, written: list[Draft]) -> None:
        return

    async def note(self, generation: Generation, text: str) -> None:
        if text not in generation.notes:
            generation.notes.append(text)
        await self.save(generation)

    async def save(self, generation: Generation) -> None:
        await self.callers.journal.save([queries.generation_entry(self.run, generation)])

    def _sift(self) -> Outcome:
        with self.database.reading() as connection:
            written = read_drafts(connection, self.run, DraftState.WRITTEN)
            entries = sifting.sift(self.run, written, self.sieve(connection, list(written.values())))
        with self.database.writing() as connection:
            write_entries(connection, entries)
            if count := queries.number_open_drafts(connection, self.run):
                return Outcome(drafts_to_write=count)
            generation = read_generation(connection, self.run)
            self.deliver(connection, generation, sifting.sum_up(connection, self.run, generation))
            write_entries(connection, [queries.generation_entry(self.run, generation)])
        return Outcome(ending=Ending(state=RUN_STATE_FINISHED))
