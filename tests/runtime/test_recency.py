import asyncio
from types import SimpleNamespace

import pytest

from jurybox_runtime.calls import recency


class Reader:
    def __init__(self):
        self.now, self.reads, self.may_end = 0.0, 0, asyncio.Event()
        self.recency = recency.Recency(1)

    async def read(self):
        self.reads += 1
        await self.may_end.wait()

    async def callers_held_up(self, count, **options):
        """By a reading that is slow to end."""
        self.may_end.clear()
        callers = [asyncio.create_task(self.recency.ensure(self.read, **options)) for _ in range(count)]
        await asyncio.sleep(0)
        waiting = sum(not caller.done() for caller in callers)
        self.may_end.set()
        await asyncio.gather(*callers)
        return waiting


@pytest.mark.parametrize(
    ("now", "options", "held_up", "reads"),
    [(0.5, {}, 0, 1), (1.5, {}, 1, 2), (2.5, {}, 5, 2), (0.5, {"since": 0.2}, 5, 2)],
    ids=["recent", "due", "long past", "from before the run"],
)
async def test_only_a_reading_that_is_too_old_holds_everyone_up(monkeypatch, now, options, held_up, reads):
    reader = Reader()
    monkeypatch.setattr(recency, "time", SimpleNamespace(monotonic=lambda: reader.now))
    assert await reader.callers_held_up(5) == 5
    reader.now = now
    assert (await reader.callers_held_up(5, **options), reader.reads) == (held_up, reads)
