"""What every page of a run starts from."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query

from jurybox.errors import NotFoundError
from jurybox_gateway.pages.rendering import with_query
from jurybox_gateway.web.fetching import report_of, run_of
from jurybox_gateway.web.visit import Visit
from jurybox_proto.report_pb2 import Report
from jurybox_proto.run_pb2 import Run

LARGEST_NUMBER = 2**31 - 1
RevisionNumber = Annotated[int, Query(ge=0, le=LARGEST_NUMBER)]


@dataclass(frozen=True)
class Reading:
    run: Run
    # The revision that the address names, or 0 for the latest.
    revision: int
    report: Report | None

    def url(self, path: str = "") -> str:
        """Of one of the run's pages, at the same revision."""
        return with_query(f"/runs/{self.run.id}{path}", revision=self.revision)


async def read(visit: Visit, run_id: str, revision: int) -> Reading:
    run = await run_of(visit, run_id)
    try:
        report = await report_of(visit, run.id, revision)
    except NotFoundError:
        if revision:
            raise
        return Reading(run, revision, None)
    return Reading(run, revision, report)
