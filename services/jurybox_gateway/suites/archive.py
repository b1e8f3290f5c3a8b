"""A kept suite as a folder that `jurybox run` runs, in a zip."""

from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Connection

from jurybox.records import write_records
from jurybox.suite.yaml_text import suite_to_yaml
from jurybox_gateway.suites.labels import standing_labels
from jurybox_gateway.suites.upload import KeptUpload
from jurybox_proto.golden_pb2 import APPROVAL_APPROVED, ENTRY_KIND_PERSONA
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Suite

SUITE = "suite.yaml"
DOCUMENTS = "documents"


def write_archive(connection: Connection, upload: KeptUpload, path: Path) -> None:
    suite = Suite()
    suite.CopyFrom(upload.suite)
    suite.ClearField("columns")  # the files are written under Jurybox's own column names
    suite.application.ClearField("knowledge")
    for rubric in suite.rubrics:
        if rubric.prompt:
            rubric.ClearField("prompt_file")
    own = {persona.name for persona in suite.personas}
    suite.personas.extend(
        entry.persona
        for entry in upload.golden.entries(connection, ENTRY_KIND_PERSONA)
        if entry.approval == APPROVAL_APPROVED and entry.persona.name not in own
    )
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:

        def add(name: str, records: Iterable[Record]) -> str:
            """The name, unless there are no rows."""
            rows = path.with_name("rows.jsonl")
            if not write_records(rows, records):
                return ""
            archive.write(rows, name)
            return name

        for document in upload.documents():
            archive.writestr(f"{DOCUMENTS}/{document.name}", document.content)
            suite.application.knowledge[:] = [DOCUMENTS]
        approved = upload.golden.cases(connection, APPROVAL_APPROVED)
        suite.cases = add("cases.jsonl", (case for case, _ in approved))
        suite.calibration = add("labels.jsonl", standing_labels(connection, upload))
        for number, name in enumerate(sorted(suite.targets), 1):
            if file := add(f"responses-{number}.jsonl", upload.recorded(name)):
                suite.targets[name].recorded = file
        archive.writestr(SUITE, suite_to_yaml(suite))
