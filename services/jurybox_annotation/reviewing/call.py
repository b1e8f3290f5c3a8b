"""One call of ReviewService, in the transaction that answers it."""

from dataclasses import dataclass, field

from sqlalchemy import Connection

from jurybox_proto.bus_pb2 import Task
from jurybox_runtime.runtime import Runtime
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.work import ledger


@dataclass
class Call:
    connection: Connection
    runtime: Runtime
    project: str
    # The task's id, so that a task that is done twice stores its label once.
    source: str
    notices: list[ledger.Notice] = field(default_factory=list)
    # A run that now has the labels that it waited for.
    revise: str = ""

    def follow_with(self, task: Task) -> None:
        """Leave a task that nobody waits for."""
        task.detached, key = True, RevisionKey(self.project, run="", revision=0)
        self.notices.append(
            ledger.add(self.connection, key, task, 1, self.runtime.driver, self.runtime.lease_seconds)
        )
