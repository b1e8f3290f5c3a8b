"""What a client would upload for a kept suite, read from the database a part at a time."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass

from sqlalchemy import select

from jurybox.api import run_upload
from jurybox.errors import ConflictError
from jurybox.suite.settled import chosen_target
from jurybox_gateway.suites.files import of_file
from jurybox_proto.generation_pb2 import Order
from jurybox_proto.golden_pb2 import APPROVAL_APPROVED
from jurybox_proto.record_pb2 import Document, Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.service_pb2 import SubmitRunRequest
from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.suites_pb2 import (
    FILE_ROLE_CALIBRATION,
    FILE_ROLE_DOCUMENT,
    FILE_ROLE_RECORDED,
    KeptFile,
    KeptSuite,
    PutSuiteFilesRequest,
)
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.golden import GoldenSet
from jurybox_runtime.store.tables.suites import suite_parts


def files_of(kept: KeptSuite, role: int) -> dict[str, KeptFile]:
    return {file.name: file for file in kept.files if file.role == role}


@dataclass(frozen=True)
class KeptUpload:
    database: Database
    project: str
    kept: KeptSuite

    @property
    def suite(self) -> Suite:
        return self.kept.suite

    @property
    def golden(self) -> GoldenSet:
        return GoldenSet(self.project, self.suite.name)

    def documents(self) -> Iterator[Document]:
        for name in files_of(self.kept, FILE_ROLE_DOCUMENT):
            for part in self._parts(FILE_ROLE_DOCUMENT, name):
                yield from part.documents

    def calibration(self) -> Iterator[Record]:
        return self._records(FILE_ROLE_CALIBRATION, "")

    def recorded(self, target: str) -> Iterator[Record]:
        is_recorded = target in self.suite.targets and self.suite.targets[target].recorded
        return self._records(FILE_ROLE_RECORDED, target) if is_recorded else iter(())

    def cases(self, target: str) -> Iterator[Record]:
        """None, since intake adds the golden set's. While that has none, recorded rows are the cases."""
        with self.database.reading() as connection:
            has_cases = next(self.golden.cases(connection, APPROVAL_APPROVED), None) is not None
        return iter(()) if has_cases else self.recorded(target)

    def run(self, target: str, *, fresh: bool = False) -> AsyncIterator[SubmitRunRequest]:
        spec = RunSpec(suite=self.suite, target=chosen_target(self.suite, target))
        rows = self.cases(spec.target), self.recorded(spec.target), self.calibration()
        return run_upload(spec, *rows, documents=self.documents(), fresh=fresh)

    def order(self, order: Order, *, fresh: bool = False) -> AsyncIterator[SubmitRunRequest]:
        spec, tunes = RunSpec(suite=self.suite, order=order), order.HasField("tuning")
        documents = self.documents() if tunes or order.HasField("cases") else ()
        labels = self.calibration() if tunes else ()
        return run_upload(spec, (), calibration=labels, documents=documents, fresh=fresh)

    def _records(self, role: int, name: str) -> Iterator[Record]:
        if name in files_of(self.kept, role):
            for part in self._parts(role, name):
                yield from part.records

    def _parts(self, role: int, name: str) -> Iterator[PutSuiteFilesRequest]:
        """One query reads a whole file, so that an upload in between cannot mix two."""
        query = select(suite_parts.c.body).where(of_file(suite_parts, self.project, self.kept.id, role, name))
        body = None
        with self.database.reading() as connection:
            in_order = query.order_by(suite_parts.c.number).execution_options(yield_per=1)
            for body in connection.scalars(in_order):
                yield PutSuiteFilesRequest.FromString(body)
        if body is None:
            raise ConflictError("Someone removed one of the suite's files just now. Try again.")
