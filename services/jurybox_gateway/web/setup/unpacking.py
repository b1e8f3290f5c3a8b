"""Keeping the suite in a zip that was downloaded from Jurybox. No name in the zip ever becomes a path."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZipFile

from jurybox.api import Api, golden_upload
from jurybox.archives import check_whole
from jurybox.confinement import confined
from jurybox.errors import InputError
from jurybox.golden_files import read_cases
from jurybox.records import read_records
from jurybox.suite.yaml_text import MAX_SUITE_BYTES, suite_from_yaml
from jurybox_gateway.suites.archive import DOCUMENTS, SUITE
from jurybox_gateway.web.setup.uploads import copied_to, document_from, files_upload
from jurybox_proto import suites_pb2 as api


async def import_archive(calls: Api, name: str, file: IO[bytes]) -> api.KeptSuite:
    with TemporaryDirectory() as own, TemporaryDirectory() as folder:
        path = await asyncio.to_thread(copied_to, own, name, file)
        await asyncio.to_thread(confined, check_whole, path.name, path)
        with ZipFile(path) as archive:
            return await _import(calls, archive, folder)


async def _import(calls: Api, archive: ZipFile, folder: str) -> api.KeptSuite:
    if SUITE not in archive.namelist():
        raise InputError(f"The zip has no {SUITE} at its top. Upload one that was downloaded from Jurybox.")
    with archive.open(SUITE) as text:
        suite = await asyncio.to_thread(suite_from_yaml, text.read(MAX_SUITE_BYTES + 1), SUITE)
    kept = (await calls.save_suite(api.SaveSuiteRequest(suite=suite))).kept
    try:
        await _import_files(calls, archive, kept, folder)
    except InputError:
        await calls.delete_suite(api.DeleteSuiteRequest(id=kept.id, etag=kept.etag))
        raise
    return kept


async def _import_files(calls: Api, archive: ZipFile, kept: api.KeptSuite, folder: str) -> None:
    suite, names = kept.suite, set(archive.namelist())

    async def unpacked(name: str) -> Path:
        with archive.open(name) as member:
            return await asyncio.to_thread(copied_to, folder, name, member)

    for name in sorted(names):
        if name.startswith(f"{DOCUMENTS}/") and not name.endswith("/"):
            with archive.open(name) as member:
                document = await asyncio.to_thread(document_from, name.removeprefix(f"{DOCUMENTS}/"), member)
            await calls.put_suite_files(files_upload(kept.id, api.FILE_ROLE_DOCUMENT, documents=[document]))
    recorded = [(api.FILE_ROLE_RECORDED, name, target.recorded) for name, target in suite.targets.items()]
    for role, target, name in (api.FILE_ROLE_CALIBRATION, "", suite.calibration), *recorded:
        if name in names:
            records = read_records(await unpacked(name))
            await calls.put_suite_files(files_upload(kept.id, role, target=target, records=records))
    # Last, since a golden set outlives a suite that is deleted.
    if suite.cases in names:
        await calls.import_golden(golden_upload(suite.name, read_cases(await unpacked(suite.cases), {})))
