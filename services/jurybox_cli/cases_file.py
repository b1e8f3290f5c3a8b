"""Making sure that the file that `generate` writes holds nobody's work."""

from pathlib import Path

from jurybox.api import Api
from jurybox.errors import InputError
from jurybox.golden_files import read_cases
from jurybox.suite.file import SuiteFile
from jurybox_proto.record_pb2 import Record
from jurybox_proto.service_pb2 import StreamGoldenRequest
from jurybox_runtime.store.content import message_digest


async def check_replaceable(api: Api, file: SuiteFile, cases: Path) -> None:
    if not (cases.exists() and cases.stat().st_size):
        return
    own = file.folder / file.suite.cases
    if own.is_file() and cases.samefile(own):
        raise InputError(
            f"{cases} is the suite's own file of cases, and would be written over. Choose another --out."
        )
    if not await _is_in_golden_set(api, file.suite.name, cases):
        raise InputError(
            f"{cases} has rows that the golden set lacks, and would be written over. "
            "Choose another --out, or keep them first with `jurybox cases import`."
        )


async def _is_in_golden_set(api: Api, suite: str, cases: Path) -> bool:
    """Earlier versions count, since a case may have been edited there after the file was written."""
    try:
        missing = {_fingerprint(entry.record) for entry in read_cases(cases, {})}
    except InputError:
        return False
    request = StreamGoldenRequest(suite=suite)
    while True:
        unknown_ids = {case_id for case_id, _ in missing}
        async for part in api.stream_golden(request):
            version = part.version
            for entry in part.entries:
                unknown_ids.discard(entry.record.id)
                missing.discard(_fingerprint(entry.record))
        if not missing or unknown_ids or version <= 1:
            return not missing
        request.version = version - 1


def _fingerprint(case: Record) -> tuple[str, str]:
    case.ClearField("place")
    return case.id, message_digest(case)
