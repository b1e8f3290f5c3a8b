"""The pages that say what to fix first."""

from jurybox_gateway.web.themes import pages

ROUTERS = [pages.router]
