"""Puts the pages together."""

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from jurybox_gateway.json_api.app import JsonApi
from jurybox_gateway.web import (
    administration,
    assets,
    home,
    labelling,
    people,
    releases,
    results,
    setup,
    sign_in,
    themes,
    tuning,
)
from jurybox_gateway.web.errors import error_page
from jurybox_gateway.web.guard import Guard
from jurybox_gateway.web.site import Site
from jurybox_gateway.web.visit import checked_visit

AREAS = (setup, results, labelling, releases, tuning, themes, administration)


def add_pages(app: FastAPI, site: Site) -> None:
    app.state.site = site
    app.add_middleware(Guard)
    app.add_middleware(JsonApi, site.gatekeeper, site.answers_to)  # it takes /v1/ and /api before the guard
    # FastAPI would answer these two in JSON. Every other error reaches the guard.
    app.add_exception_handler(HTTPException, error_page)
    app.add_exception_handler(RequestValidationError, error_page)
    app.include_router(assets.router)
    app.include_router(sign_in.router)
    for router in (home.router, people.router, *(router for area in AREAS for router in area.ROUTERS)):
        app.include_router(router, dependencies=[Depends(checked_visit)])
