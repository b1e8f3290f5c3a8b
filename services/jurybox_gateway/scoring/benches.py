"""Finding the report that fits a record. A report never changes, so what is built from one is kept."""

import asyncio
from collections.abc import Sequence

from jurybox.errors import InputError
from jurybox.records.pairs import is_pair
from jurybox_gateway.scoring.asking import Bench
from jurybox_gateway.scoring.seated import Seated
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.runtime import Runtime
from jurybox_runtime.store.statements import RevisionKey

KEPT = 64


class Benches:
    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._callers = Callers(runtime.database, runtime.access, runtime.telemetry.metrics)
        self._closer = asyncio.create_task(self._close_with_the_loop())
        self._kept: dict[RevisionKey, Bench] = {}
        self._reading = asyncio.Lock()

    async def fitting(self, revisions: Sequence[RevisionKey], record: Record) -> Bench:
        """The newest report. An older one stands in only for a locale that the newer ones did not run."""
        newest, pair = None, is_pair(record)
        for key in revisions:
            bench = await self._bench(key)
            seated = bench.seated
            if not seated.takes(pair=pair):
                continue
            newest = newest or bench
            if not _measure_alike(seated, newest.seated):
                break
            if not seated.spec.suite.rubrics or seated.knows(seated.locale_of(record.locale)):
                return bench
        if newest is None:
            raise InputError(f"No report has a rubric for {'pairs' if pair else 'one response'}.")
        return newest

    async def _bench(self, key: RevisionKey) -> Bench:
        if key not in self._kept:
            async with self._reading:
                if key not in self._kept:
                    seated = await self._database.read(Seated.read, key)
                    self._kept[key] = Bench(self._database, self._callers, seated)
        bench = self._kept[key] = self._kept.pop(key)
        if len(self._kept) > KEPT:
            del self._kept[next(iter(self._kept))]
        return bench

    async def _close_with_the_loop(self) -> None:
        try:
            await asyncio.Event().wait()
        finally:
            await self._callers.close()


def _measure_alike(one: Seated, other: Seated) -> bool:
    suites = one.spec.suite, other.spec.suite
    return suites[0].rubrics == suites[1].rubrics and suites[0].checks == suites[1].checks
