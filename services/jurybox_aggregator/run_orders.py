"""What the judges chose in each order, for a run's pairs. One page is held at a time."""

from collections import defaultdict

from sqlalchemy import Connection, select

from jurybox_core.orders import Orders
from jurybox_runtime.store.rows import PAGE, among
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.judge_runner import votes


class RunOrders:
    def __init__(self, connection: Connection, key: RevisionKey) -> None:
        self._connection = connection
        self._key = key
        self._page = range(0)
        self._held: dict[tuple[int, str], dict[str, Orders]] = {}

    def at(self, position: int, rubric: str) -> dict[str, Orders]:
        """By judge."""
        if position not in self._page:
            self._page, self._held = range(position, position + PAGE), defaultdict(dict)
            query = select(*votes.c["slot", "rubric", "judge", "ab", "ba"]).where(
                self._key.owns(votes), among(votes.c.slot, self._page), votes.c.ab.is_not(None)
            )
            for vote in self._connection.execute(query):
                self._held[vote.slot, vote.rubric][vote.judge] = Orders(vote.ab, vote.ba)
        return self._held.get((position, rubric), {})
