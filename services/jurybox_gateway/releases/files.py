"""The files that a release writes. Each appears whole or not at all."""

from collections.abc import Callable
from pathlib import Path

from jurybox.api import Api
from jurybox.saving import replacing
from jurybox_gateway.exports.reports import DATA, ITEMS, PAGE, write_report_files
from jurybox_gateway.pages.release_view import ReleaseView
from jurybox_gateway.pages.rendering import encode, environment, inline
from jurybox_gateway.releases.junit import release_junit
from jurybox_gateway.releases.markdown import release_markdown
from jurybox_proto.release_pb2 import StreamRecordRequest
from jurybox_proto.report_pb2 import Report

RECORD = "record.jsonl"
STYLE_SHEETS = ("charts.css", "judges.css", "sections.css", "release.css")


def release_page(view: ReleaseView) -> str:
    style = inline("base.css", "report.css", *STYLE_SHEETS)
    return environment().get_template("release_report.html").render(view=view, style=style)


TEXTS: dict[str, Callable[[ReleaseView], str]] = {
    PAGE: release_page,
    "summary.md": release_markdown,
    "junit.xml": release_junit,
}


async def write_release_files(api: Api, report: Report, folder: Path) -> None:
    await write_report_files(api, report, folder, DATA, ITEMS)
    for name, write in TEXTS.items():
        with replacing(folder / name) as file:
            file.write(encode(write(ReleaseView(report))))
    with replacing(folder / RECORD) as file:
        async for part in api.stream_record(
            StreamRecordRequest(run_id=report.run_id, revision=report.revision)
        ):
            file.write(part.content)
