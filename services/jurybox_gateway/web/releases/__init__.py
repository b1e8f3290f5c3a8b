"""The pages of releases."""

from fastapi import APIRouter

from jurybox_gateway.web.releases import release, starting

# "/releases/new" comes before "/releases/{run_id}".
ROUTERS: list[APIRouter] = [starting.router, release.router]
