"""The API as Python sees it, whether a server answers or this process does."""

from collections.abc import AsyncIterator, Iterable, Iterator

from jurybox.batches import in_batches
from jurybox.errors import InputError
from jurybox_proto import service_pb2 as api
from jurybox_proto.calls_pb2 import Api
from jurybox_proto.golden_pb2 import GoldenEntry
from jurybox_proto.record_pb2 import Document, Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite

__all__ = ["Api", "coverage_upload", "given_by", "golden_upload", "label_upload", "run_upload"]


async def run_upload(
    spec: RunSpec,
    cases: Iterable[Record],
    recorded: Iterable[Record] = (),
    calibration: Iterable[Record] = (),
    *,
    documents: Iterable[Document] = (),
    fresh: bool = False,
) -> AsyncIterator[api.SubmitRunRequest]:
    """The parts that `submit_run` takes."""
    yield api.SubmitRunRequest(spec=spec, fresh=fresh)
    for files in in_batches(documents):
        yield api.SubmitRunRequest(documents=files)
    for batch in in_batches(cases):
        yield api.SubmitRunRequest(cases=batch)
    for batch in in_batches(recorded):
        yield api.SubmitRunRequest(recorded=batch)
    for batch in in_batches(calibration):
        yield api.SubmitRunRequest(calibration=batch)
    yield api.SubmitRunRequest(last=True)


async def label_upload(records: Iterable[Record], run_id: str = "") -> AsyncIterator[api.ImportLabelsRequest]:
    """The parts that `import_labels` takes."""
    for batch in in_batches(records):
        yield api.ImportLabelsRequest(run_id=run_id, records=batch)
    yield api.ImportLabelsRequest(run_id=run_id, last=True)


def given_by(reviewer: str, records: Iterable[Record]) -> Iterator[Record]:
    """The rows, with their labels under that reviewer's name."""
    for record in records:
        if len(record.human) > 1:
            raise InputError(
                f"{record.place}: the row has several reviewers, so one name cannot stand for them."
            )
        for label in list(record.human.values()):
            record.human.clear()
            record.human[reviewer] = label
        yield record


async def golden_upload(suite: str, entries: Iterable[GoldenEntry]) -> AsyncIterator[api.ImportGoldenRequest]:
    """The parts that `import_golden` takes."""
    for batch in in_batches(entries):
        yield api.ImportGoldenRequest(suite=suite, entries=batch)
    yield api.ImportGoldenRequest(suite=suite, last=True)


async def coverage_upload(
    suite: Suite, documents: Iterable[Document], cases: Iterable[Record] = ()
) -> AsyncIterator[api.MeasureCoverageRequest]:
    """The parts that `measure_coverage` takes."""
    yield api.MeasureCoverageRequest(suite=suite)
    for files in in_batches(documents):
        yield api.MeasureCoverageRequest(documents=files)
    for batch in in_batches(cases):
        yield api.MeasureCoverageRequest(cases=batch)
    yield api.MeasureCoverageRequest(last=True)
