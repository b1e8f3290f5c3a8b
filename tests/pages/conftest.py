import pytest

from jurybox_gateway.pages.report import ReportPage


@pytest.fixture
def write_report(tmp_path):
    def write(report, items=()):
        page, path = ReportPage(report), tmp_path / "report.html"
        for item in items:
            page.add(item)
        page.write(path)
        return path

    return write


@pytest.fixture
async def open_report(browser, write_report):
    """Opens a report from disk. A script error, a policy violation or any other request fails the test."""
    pages, problems = [], []

    async def open_it(report, items=(), **options):
        address = write_report(report, items).as_uri()
        page = await browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url == address or problems.append(request.url))
        await page.goto(address)
        return page

    yield open_it
    for page in pages:
        await page.close()
    assert problems == []
