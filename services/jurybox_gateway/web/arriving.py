"""Whose a request is, and which of their projects it is about."""

import re

from fastapi import Request

from jurybox_gateway.projects import directory
from jurybox_gateway.web.site import site_of
from jurybox_gateway.web.visit import Visit

# So that a link to a run or a suite opens in its own project, whichever was open last.
_OWNED = re.compile(r"/(?:runs|review|releases|suites)/([a-z0-9]+)(?:/.*)?")


async def arrive(request: Request) -> Visit:
    site = site_of(request)
    session = site.cookie(request, "session")
    callers = await site.sessions.reach(session)
    projects, asked = list(callers), request.query_params.get("project", "")
    owned = _OWNED.fullmatch(request.scope["path"])
    home = await site.sessions.home_of(owned[1], projects) if owned and projects[1:] else ""
    project = next(
        each for each in (home, asked, site.cookie(request, "project"), *projects) if each in callers
    )
    api = await site.gatekeeper.enter(project, callers[project])
    visit = request.state.visit = Visit(request, api, projects, session)
    if asked and asked not in callers:
        await api.note_intrusion(asked)
        raise directory.unknown(asked)
    return visit
