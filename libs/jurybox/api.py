"""The API as Python sees it, whether a server answers or this process does."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from pathlib import Path
from typing import ParamSpec, TypeVar

from jurybox.batches import in_batches
from jurybox.errors import InputError
from jurybox.suite.file import read_suite
from jurybox.suite.settled import chosen_target
from jurybox_proto import service_pb2 as api
from jurybox_proto.calls_pb2 import Api
from jurybox_proto.golden_pb2 import GoldenEntry
from jurybox_proto.record_pb2 import Document, Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite

__all__ = [
    "Api",
    "coverage_parts",
    "coverage_upload",
    "given_by",
    "golden_parts",
    "golden_upload",
    "label_parts",
    "label_upload",
    "run_parts",
    "run_upload",
    "suite_parts",
    "suite_upload",
]

P = ParamSpec("P")
T = TypeVar("T")


def run_parts(
    spec: RunSpec,
    cases: Iterable[Record],
    recorded: Iterable[Record] = (),
    calibration: Iterable[Record] = (),
    *,
    documents: Iterable[Document] = (),
    fresh: bool = False,
) -> Iterator[api.SubmitRunRequest]:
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


def suite_parts(path: Path | str, target: str = "", *, fresh: bool = False) -> Iterator[api.SubmitRunRequest]:
    """The parts that run a suite file, with the files that it names."""
    file = read_suite(path)
    suite, name = file.suite, chosen_target(file.suite, target)
    if suite.targets[name].start:
        raise InputError(
            f"The target {name} has a `start` command, which only `jurybox run` starts. "
            "Start the application yourself, and leave `start` out."
        )
    recorded = suite.targets[name].recorded
    names = suite.cases or recorded, recorded, suite.calibration
    cases, responses, labels = map(file.records_if_named, names)
    labels = file.columns.then_checked(labels) if any(names) else labels
    spec = RunSpec(suite=suite, target=name)
    return run_parts(spec, cases, responses, labels, documents=file.documents(), fresh=fresh)


def label_parts(records: Iterable[Record], run_id: str = "") -> Iterator[api.ImportLabelsRequest]:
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


def golden_parts(suite: str, entries: Iterable[GoldenEntry]) -> Iterator[api.ImportGoldenRequest]:
    """The parts that `import_golden` takes."""
    for batch in in_batches(entries):
        yield api.ImportGoldenRequest(suite=suite, entries=batch)
    yield api.ImportGoldenRequest(suite=suite, last=True)


def coverage_parts(
    suite: Suite, documents: Iterable[Document], cases: Iterable[Record] = ()
) -> Iterator[api.MeasureCoverageRequest]:
    """The parts that `measure_coverage` takes."""
    yield api.MeasureCoverageRequest(suite=suite)
    for files in in_batches(documents):
        yield api.MeasureCoverageRequest(documents=files)
    for batch in in_batches(cases):
        yield api.MeasureCoverageRequest(cases=batch)
    yield api.MeasureCoverageRequest(last=True)


def _as_upload(parts: Callable[P, Iterable[T]]) -> Callable[P, AsyncIterator[T]]:
    async def upload(*args: P.args, **kwargs: P.kwargs) -> AsyncIterator[T]:
        for part in parts(*args, **kwargs):
            yield part

    return upload


# The same parts, for the asynchronous client.
run_upload = _as_upload(run_parts)
suite_upload = _as_upload(suite_parts)
label_upload = _as_upload(label_parts)
golden_upload = _as_upload(golden_parts)
coverage_upload = _as_upload(coverage_parts)
