"""Uploading production traffic, as a suite's recorded responses and as cases."""

import asyncio
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response

from jurybox.errors import InputError
from jurybox.records import normal_locale
from jurybox.traffic import Tally, add_to_golden_set, read_traffic, traffic_target
from jurybox_gateway.intake.spool import Spool
from jurybox_gateway.web.fetching import suite_with_id
from jurybox_gateway.web.results.uploads import saved, typed_and_files
from jurybox_gateway.web.setup.uploads import files_upload
from jurybox_gateway.web.visit import AsEditor, Visit
from jurybox_proto import suites_pb2 as api
from jurybox_proto.record_pb2 import Record

router = APIRouter()


@router.get("/runs/traffic")
async def traffic_form(visit: AsEditor, suite: str = "") -> Response:
    return await _form(visit, {"suite": suite, "system": "on"}, "")


@router.post("/runs/traffic")
async def import_traffic(visit: AsEditor) -> Response:
    typed, files = await typed_and_files(visit)
    tally, added = Tally(keeps_system="system" in typed), None
    try:
        if not files or typed.get("suite") not in dict(await _suites(visit)):
            raise InputError("Choose a suite and a file to import.")
        kept = await suite_with_id(visit, typed["suite"])
        locales = _locales(typed.get("locale", "")) or kept.suite.application.locales
        with TemporaryDirectory() as folder, closing(Spool(Record)) as records:
            paths = await asyncio.to_thread(saved, files, Path(folder))
            await asyncio.to_thread(_read, paths, tally, locales, records)
            target = await _keep(visit, kept.id, paths[0].name, records)
            if "golden" in typed:
                added = await add_to_golden_set(visit.api, kept.suite, records)
    except InputError as error:
        return await _form(visit, typed, str(error))
    return visit.page("results/traffic_read.html", kept=kept, target=target, tally=tally, added=added)


def _locales(typed: str) -> list[str]:
    try:
        return [normal_locale(locale) for locale in typed.replace(",", " ").split()]
    except ValueError as error:
        raise InputError(str(error)) from None


def _read(paths: Sequence[Path], tally: Tally, locales: Sequence[str], records: Spool[Record]) -> None:
    for record in read_traffic(paths, tally, locales):
        records.append(record)


async def _keep(visit: Visit, suite_id: str, file_name: str, records: Spool[Record]) -> str:
    """The suite is read anew, since someone may have changed it while the files were read."""
    kept = await suite_with_id(visit, suite_id)
    target = traffic_target(kept.suite)
    kept.suite.targets[target].recorded = file_name
    await visit.api.save_suite(api.SaveSuiteRequest(id=suite_id, etag=kept.etag, suite=kept.suite))
    upload = files_upload(suite_id, api.FILE_ROLE_RECORDED, target=target, records=records)
    await visit.api.put_suite_files(upload)
    return target


async def _suites(visit: Visit) -> list[tuple[str, str]]:
    """The ids and names of those that this server keeps."""
    listed = await visit.api.list_suites(api.ListSuitesRequest())
    return [(kept.id, kept.suite.name) for kept in listed.suites if kept.id]


async def _form(visit: Visit, typed: dict[str, str], refusal: str) -> Response:
    suites = await _suites(visit)
    status = 400 if refusal else 200
    return visit.page("results/traffic.html", status, suites=suites, typed=typed, refusal=refusal)
