"""A suite as it lies on disk, with the files that it names."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jurybox.errors import InputError
from jurybox.records import read_records
from jurybox.suite.mistakes import suite_mistakes
from jurybox.suite.yaml_message import YamlReader
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Suite

MAX_SUITE_BYTES = 2_000_000


@dataclass(frozen=True)
class SuiteFile:
    suite: Suite
    folder: Path

    def records(self, name: str) -> Iterator[Record]:
        """The rows of a file that the suite names."""
        return read_records(self.folder / name, self.suite.columns)


def read_suite(path: Path | str) -> SuiteFile:
    """Read a suite, and refuse it with all its mistakes at once."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            text = file.read(MAX_SUITE_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read the suite {path}: {error.strerror}. `jurybox init` writes an example."
        ) from None
    if len(text) > MAX_SUITE_BYTES:
        raise InputError(f"{path} is over {MAX_SUITE_BYTES:,} bytes, which is too large for a suite.")
    suite, reader = Suite(), YamlReader(str(path))
    reader.read(text, suite)
    if mistakes := [*suite_mistakes(suite), *_missing_files(suite, path.parent)]:
        raise InputError("\n".join(reader.describe(key, problem) for key, problem in mistakes))
    return SuiteFile(suite, path.parent)


def _missing_files(suite: Suite, folder: Path) -> Iterator[tuple[str, str]]:
    for key, name in ("cases", suite.cases), ("calibration", suite.calibration):
        if name and not (folder / name).is_file():
            yield key, f"there is no file {folder / name}. Paths are relative to the suite."
