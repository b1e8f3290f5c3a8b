"""A target whose responses came with the cases."""

from jurybox_collector.targets.base import Exchange, Keep
from jurybox_proto.item_pb2 import FAILURE_CAUSE_MISSING, Failure
from jurybox_proto.stored_pb2 import Case, Response
from jurybox_runtime.store.journal import Journal
from jurybox_runtime.work.job import Job


class RecordedTarget:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    async def respond(self, job: Job, case: Case, keep: Keep) -> Exchange:
        response = case.recorded
        if not response.HasField("text"):
            message = "The recorded file has no response for this case."
            response = Response(failure=Failure(cause=FAILURE_CAUSE_MISSING, message=message))
        await self._journal.save(keep(response))
        return Exchange(response, response.text)
