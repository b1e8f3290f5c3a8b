"""Hard checks on labelled items from outside the run. A judge is tested only on what it could be sent."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED, Check
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.turn_checks import TurnChecks

if TYPE_CHECKING:
    import aiohttp

# What a link answers today says nothing of an old response.
_SKIPPED = ("link_status",)
# A file may leave out the context that these compare with.
_NEED_CONTEXT = ("citations", "grounded_facts")


class Screen:
    def __init__(self, checks: Sequence[Check], session: "Callable[[], aiohttp.ClientSession]") -> None:
        self._kept = [check for check in checks if check.kind not in _SKIPPED]
        self._checks = TurnChecks(self._kept, session)

    async def stopped(self, records: Mapping[int, Record]) -> list[int]:
        return [slot for slot, record in records.items() if await self._fails(record)]

    async def _fails(self, record: Record) -> bool:
        return any(
            outcome.status == CHECK_STATUS_FAILED and (record.context or check.kind not in _NEED_CONTEXT)
            for check, outcome in zip(self._kept, await self._checks.run(record), strict=True)
        )
