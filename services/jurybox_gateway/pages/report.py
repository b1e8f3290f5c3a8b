"""report.html: one file that needs no network and is small enough to email."""

from pathlib import Path

from jurybox.saving import replacing
from jurybox_gateway.pages.answer import answer
from jurybox_gateway.pages.case_list import CaseList
from jurybox_gateway.pages.rendering import encode, environment, inline
from jurybox_proto.item_pb2 import Item
from jurybox_proto.report_pb2 import Report

PAGE_SIZE = 20


class ReportPage:
    """Takes a run's items one at a time, in bounded memory, then writes the page."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._cases = CaseList(report)

    def add(self, item: Item) -> None:
        """Call with every item of the run, a case's items together. Do not change an item afterwards."""
        self._cases.add(item)

    def write(self, path: Path) -> None:
        report = self._report
        html = (
            environment()
            .get_template("report.html")
            .render(
                report=report,
                answer=answer(report),
                selection=self._cases.selection(),
                page_size=PAGE_SIZE,
                style=inline(
                    "base.css", "charts.css", "judges.css", "item.css", "sections.css", "report.css"
                ),
                script=inline("cases.js"),
            )
        )
        with replacing(path) as file:
            file.write(encode(html))
