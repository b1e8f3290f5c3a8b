import shutil

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from jurybox_gateway.pages.report import ReportPage
from tests.support import needs

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        needs.missing("chromium", "apt-get install chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        await browser.close()


@pytest.fixture
def write_report(tmp_path):
    def write(report, items=()):
        page, path = ReportPage(report), tmp_path / "report.html"
        for item in items:
            page.add(item)
        page.write(path)
        return path

    return write


@pytest_asyncio.fixture(loop_scope="module")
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
