"""The calls that many pages make."""

from contextlib import aclosing

from jurybox_gateway.web.visit import Visit
from jurybox_proto.generation_pb2 import Generation
from jurybox_proto.report_pb2 import Report
from jurybox_proto.run_pb2 import Run
from jurybox_proto.service_pb2 import GetReportRequest, GetRunRequest, StreamGenerationRequest
from jurybox_proto.suites_pb2 import GetSuiteRequest, KeptSuite


async def run_of(visit: Visit, run_id: str) -> Run:
    return (await visit.api.get_run(GetRunRequest(run_id=run_id))).run


async def report_of(visit: Visit, run_id: str, revision: int = 0) -> Report:
    return (await visit.api.get_report(GetReportRequest(run_id=run_id, revision=revision))).report


async def generation_of(visit: Visit, run_id: str) -> Generation:
    """What an order came to, without the records that it wrote."""
    parts = visit.api.stream_generation(StreamGenerationRequest(run_id=run_id))
    async with aclosing(parts):  # type: ignore[type-var]
        return (await anext(parts)).generation


async def suite_named(visit: Visit, name: str) -> KeptSuite:
    return (await visit.api.get_suite(GetSuiteRequest(name=name))).kept


async def suite_with_id(visit: Visit, suite_id: str) -> KeptSuite:
    return (await visit.api.get_suite(GetSuiteRequest(id=suite_id))).kept
