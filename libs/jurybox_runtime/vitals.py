"""What a server's probes ask about. Each answer is the reason to fail, or empty."""

import asyncio
from contextlib import suppress

from jurybox.errors import JuryboxError
from jurybox_runtime.bus.base import Bus
from jurybox_runtime.store.database import Database

PING_SECONDS = 2


class Vitals:
    def __init__(self) -> None:
        self.database: Database | None = None
        self.bus: Bus | None = None
        self.started = False
        self.draining = False
        self._database_answers = False

    async def check_database(self) -> None:
        answers = False
        if self.database and not self.draining:
            with suppress(JuryboxError, TimeoutError):
                await asyncio.wait_for(self.database.ping(), PING_SECONDS)
                answers = True
            self._database_answers = answers

    @property
    def reachable(self) -> dict[str, bool]:
        return {"database": self._database_answers, "bus": bool(self.bus and self.bus.is_reachable)}

    @property
    def unstarted(self) -> str:
        return "" if self.started else "starting"

    @property
    def unready(self) -> str:
        lost = [f"the {name} is out of reach" for name, answers in self.reachable.items() if not answers]
        return "draining" if self.draining else self.unstarted or " and ".join(lost)

    @property
    def stuck(self) -> str:
        """A stuck event loop shows by giving no answer at all."""
        return "it takes no more messages" if not self.draining and self.bus and self.bus.is_stuck else ""
