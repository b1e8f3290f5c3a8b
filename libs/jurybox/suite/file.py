"""A suite as it lies on disk, with the files that it names."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from jurybox.errors import InputError
from jurybox.knowledge.files import find_documents
from jurybox.knowledge.limits import MAX_FILE_BYTES
from jurybox.records import SharedNames, read_records
from jurybox.suite.mistakes import suite_mistakes
from jurybox.suite.yaml_message import YamlReader
from jurybox.suite.yaml_text import MAX_SUITE_BYTES
from jurybox_proto.record_pb2 import Document, Record
from jurybox_proto.suite_pb2 import Suite


@dataclass(frozen=True)
class SuiteFile:
    suite: Suite
    folder: Path

    @cached_property
    def columns(self) -> SharedNames:
        return SharedNames(self.suite.columns)

    def records(self, name: str) -> Iterator[Record]:
        """The rows of a file that the suite names."""
        return read_records(self.folder / name, self.columns)

    def records_if_named(self, name: str) -> Iterator[Record]:
        return self.records(name) if name else iter(())

    def cases_so_far(self) -> Iterator[Record]:
        """The file of cases, which `jurybox generate` may not have written yet."""
        return self.records_if_named(self.suite.cases if (self.folder / self.suite.cases).is_file() else "")

    def check_documents_exist(self) -> None:
        find_documents(self.folder, self.suite.application.knowledge)

    def documents(self) -> Iterator[Document]:
        if patterns := self.suite.application.knowledge:
            for name, path in find_documents(self.folder, patterns):
                yield Document(name=name, content=_contents(path, MAX_FILE_BYTES))


def read_suite(path: Path | str) -> SuiteFile:
    """Read a suite, and refuse it with all its mistakes at once."""
    path = Path(path)
    suite, reader = Suite(), YamlReader(str(path))
    reader.read(_contents(path, MAX_SUITE_BYTES, " `jurybox init` writes an example suite."), suite)
    reader.refuse_any(chain(suite_mistakes(suite), _missing_files(suite, path.parent)))
    for rubric in suite.rubrics:
        if rubric.prompt_file:
            rubric.prompt = read_prompt(path.parent / rubric.prompt_file)
    return SuiteFile(suite, path.parent)


def read_prompt(path: Path) -> str:
    try:
        text = _contents(path, MAX_SUITE_BYTES).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it as that.") from None
    if not text.strip():
        raise InputError(f"{path} is empty, and so cannot be a judge's prompt.")
    return text


def _contents(path: Path, limit: int, advice: str = "") -> bytes:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path} is larger than the limit of {limit:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.{advice}") from None


def _missing_files(suite: Suite, folder: Path) -> Iterator[tuple[str, str]]:
    """The file of cases is not among them, since `jurybox generate` may be about to write it."""
    if suite.calibration and not (folder / suite.calibration).is_file():
        yield (
            "calibration",
            f"there is no file {folder / suite.calibration}. Paths are relative to the suite.",
        )
