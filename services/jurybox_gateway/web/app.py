"""Puts the pages together."""

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from yarl import URL

from jurybox_gateway.access.gatekeeper import Gatekeeper
from jurybox_gateway.access.oidc import Provider
from jurybox_gateway.access.oidc_settings import OidcSettings
from jurybox_gateway.http_server import health_app
from jurybox_gateway.json_api.app import JsonApi
from jurybox_gateway.people import signing_in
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


async def pages_app(gatekeeper: Gatekeeper, url: URL, oidc: OidcSettings | None = None) -> FastAPI:
    """`url` is the address by which people reach the pages."""
    database = gatekeeper.runtime.database
    app = health_app(database)
    provider = Provider(oidc, url / "sign-in/callback") if oidc else None
    add_pages(app, Site(gatekeeper, provider, await database.write(signing_in.cookie_name), url))
    return app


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
