"""Hard checks: exact rules that run on each response before any judge sees it.

Each kind has a module of its name, imported only when a suite lists it, since some load large libraries.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.rule import Rule

if TYPE_CHECKING:
    import aiohttp

# Larger records are checked in a thread, so that heartbeats and other calls go on meanwhile.
_LARGE_RECORD_BYTES = 100_000


class Checks:
    """A suite's checks, built once a run. They must be free of `check_mistakes`."""

    def __init__(self, checks: Sequence[Check], session: "Callable[[], aiohttp.ClientSession]") -> None:
        self._rules = [(check.name or check.kind, _build(check, checks, session)) for check in checks]

    async def run(self, record: Record) -> list[CheckOutcome]:
        """One outcome for each check, in order."""
        outcomes = []
        for name, rule in self._rules:
            outcome = await rule(record)
            outcome.name = name
            outcomes.append(outcome)
        return outcomes


def _build(
    check: Check, checks: Sequence[Check], session: "Callable[[], aiohttp.ClientSession]"
) -> Callable[[Record], Awaitable[CheckOutcome]]:
    if check.kind == "link_status":
        from jurybox_runtime.checks.link_status import LinkStatus

        return LinkStatus(check, session).run
    if check.kind == "grounded_facts":
        from jurybox_runtime.checks import grounded_facts

        citation_forms = [other.form for other in checks if other.form]
        return partial(_compute, grounded_facts.build(check, citation_forms))
    return partial(_compute, import_module(f"{__name__}.{check.kind}").build(check))


async def _compute(rule: Rule, record: Record) -> CheckOutcome:
    if record.ByteSize() > _LARGE_RECORD_BYTES:
        return await asyncio.to_thread(rule, record)
    return rule(record)
