"""A kept suite's files: checking an upload, and storing it."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, Table, delete, insert

from jurybox.errors import InputError
from jurybox.knowledge.reading import read_document
from jurybox_gateway.intake import rows
from jurybox_gateway.intake.spool import Spool
from jurybox_gateway.suites.store import of_suite, read_kept
from jurybox_proto.record_pb2 import Document, Record
from jurybox_proto.suites_pb2 import (
    FILE_ROLE_CALIBRATION,
    FILE_ROLE_DOCUMENT,
    FILE_ROLE_RECORDED,
    FileRole,
    KeptFile,
    PutSuiteFilesRequest,
)
from jurybox_runtime.store.statements import lock
from jurybox_runtime.store.tables.suites import suite_files, suite_parts

# What file systems take, with room for the folder that a download puts it in.
MAX_NAME_BYTES = 240


class NewFiles:
    """Files of one role, which wait on disk until all are known to be good."""

    def __init__(self, role: FileRole.ValueType, target: str = "") -> None:
        if role not in (FILE_ROLE_DOCUMENT, FILE_ROLE_CALIBRATION, FILE_ROLE_RECORDED):
            raise InputError("The upload must say what its files are for.")
        if role == FILE_ROLE_RECORDED and not (target and target.isprintable()):
            raise InputError("Recorded responses must name their target.")
        self.files: dict[str, KeptFile] = {}
        self._role = role
        self._name = target if role == FILE_ROLE_RECORDED else ""
        self._parts = Spool(PutSuiteFilesRequest)

    def add(self, documents: Iterable[Document], records: Iterable[Record]) -> None:
        if self._role == FILE_ROLE_DOCUMENT:
            for document in documents:
                self._add_document(document)
        elif useful := [record for record in records if self._is_useful(record)]:
            file = self.files.setdefault(self._name, KeptFile(role=self._role, name=self._name))
            file.count += len(useful)
            self._parts.append(PutSuiteFilesRequest(records=useful))

    def check_not_empty(self) -> None:
        if not self.files:
            raise InputError(_NOTHING[self._role])

    def store(self, connection: Connection, project: str, suite_id: str) -> None:
        lock(connection, project, "suites")
        read_kept(connection, project, suite_id)  # it may have been deleted during the upload
        owner = {"project": project, "id": suite_id, "role": self._role}
        for name, file in self.files.items():
            remove_file(connection, project, suite_id, self._role, name)
            connection.execute(insert(suite_files), owner | {"name": name, "body": file.SerializeToString()})
        for number, part in enumerate(self._parts):
            name = part.documents[0].name if part.documents else self._name
            values = {"name": name, "number": number, "body": part.SerializeToString()}
            connection.execute(insert(suite_parts), owner | values)

    def close(self) -> None:
        self._parts.close()

    def _add_document(self, document: Document) -> None:
        name = document.name
        steps = name.replace("\\", "/").split("/")
        if not name.isprintable() or len(name.encode()) > MAX_NAME_BYTES or _is_unfit(steps):
            raise InputError(
                f"{name[:60]!r} cannot name a document. Rename it with at most {MAX_NAME_BYTES} bytes of "
                "plain text, and no dot or ~$ at the start."
            )
        if name in self.files:
            raise InputError(f"Two documents are called {name}. Rename one.")
        reading = read_document(name, document.content)
        size = sum(len(section.text.encode()) + len(section.heading.encode()) for section in reading.sections)
        self.files[name] = KeptFile(
            role=self._role,
            name=name,
            count=len(reading.sections),
            text_bytes=size,
            warnings=reading.warnings,
        )
        self._parts.append(PutSuiteFilesRequest(documents=[document]))

    def _is_useful(self, record: Record) -> bool:
        with rows.at(record.place or "A row"):
            rows.check_row(record)
        return self._role == FILE_ROLE_RECORDED or rows.is_labelled(record)


def remove_file(connection: Connection, project: str, suite_id: str, role: int, name: str) -> None:
    for table in suite_files, suite_parts:
        connection.execute(delete(table).where(of_file(table, project, suite_id, role, name)))


def of_file(table: Table, project: str, suite_id: str, role: int, name: str) -> ColumnElement[bool]:
    return of_suite(table, project, suite_id) & (table.c.role == role) & (table.c.name == name)


def _is_unfit(steps: list[str]) -> bool:
    """Whether, once downloaded, it would lie outside its folder or be passed over as hidden."""
    return any(not step or step.startswith((".", "~$")) for step in steps)


_NOTHING = {
    FILE_ROLE_DOCUMENT: "No document was sent. Choose at least one.",
    FILE_ROLE_CALIBRATION: "No row has a label. Write one of the rubric's options in a human.NAME column.",
    FILE_ROLE_RECORDED: "The file has no rows. Each needs an input and a response.",
}
