"""The files that --out holds."""

import os
from pathlib import Path

from jurybox.api import Api
from jurybox.errors import InputError
from jurybox_gateway.exports.reports import REPORT_FILES, write_report_files
from jurybox_proto.report_pb2 import Report


def check_writable(out: Path) -> None:
    """Before the run, and without making the folder: a refused command leaves nothing behind."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Cannot write to --out {out}: {nearest} is not a folder that you may write to.")


async def write_outputs(api: Api, report: Report, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    await write_report_files(api, report, out, *REPORT_FILES)
