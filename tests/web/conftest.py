"""The web app on a real server, in real Chromium. Browser tests are plain `async def` tests.

A server takes seconds to start, so each test has only a project of its own. A module can share one project
by overriding `site` with `shared_site`.
"""

from contextlib import closing

import pytest
from axe_playwright_python.async_playwright import Axe

from tests.support.site import NAMES
from tests.support.stand_in import StandIn
from tests.support.team import Team
from tests.support.waiting import PATIENCE_SECONDS


@pytest.fixture
def site(shared_server, team):
    with shared_server.new_project(team) as started:
        yield started


@pytest.fixture(scope="module")
def shared_site(shared_server, tmp_path_factory):
    """One project for a module, with a team and stand-in of its own at `.team` and `.team.stand_in`."""
    with (
        closing(StandIn()) as stand_in,
        shared_server.new_project(Team(tmp_path_factory.mktemp("site"), stand_in)) as started,
    ):
        yield started


@pytest.fixture
async def open_page(browser, site):
    """`await open_page("/runs", "viewer")` is a signed-in page with cookies of its own.

    With the role None, nobody is signed in. Other options are those of Playwright's `new_context`.
    A script error, a breach of the security policy or a request to another host fails the test.
    """
    problems = []

    def note(message):
        # Chromium also logs every status from 400 up, which tests ask for on purpose.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            problems.append(message.text)

    async def open_it(path="/", role="admin", name=None, **options):
        # With no graphics card, drawing animations would be much of the time.
        context = await browser.new_context(base_url=site.url, reduced_motion="reduce", **options)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on("console", note)
        context.on("weberror", lambda failure: problems.append(failure.error))
        context.on(
            "request", lambda request: request.url.startswith(site.url) or problems.append(request.url)
        )
        if role:
            await context.request.post(site.link(role, name).url, form={"name": NAMES[role]}, max_redirects=0)
        page = await context.new_page()
        await page.goto(path)
        return page

    yield open_it
    for context in browser.contexts:
        await context.close()
    assert problems == []


@pytest.fixture
def check_accessibility():
    """`await check_accessibility(page)` fails on any serious or critical finding of axe, light or dark."""

    async def check(page):
        await page.evaluate(Axe().axe_script)
        # Only colours differ between the two.
        for scheme, rules in ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}), ("light", {}):
            await page.emulate_media(color_scheme=scheme)
            run = "async options => (await axe.run({...options, resultTypes: ['violations']})).violations"
            findings = [
                (scheme, violation["id"], [node["html"] for node in violation["nodes"]])
                for violation in await page.evaluate(run, rules)
                if violation["impact"] in ("serious", "critical")
            ]
            assert findings == [], page.url

    return check
