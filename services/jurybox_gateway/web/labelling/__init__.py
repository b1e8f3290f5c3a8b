"""The pages on which reviewers label, and on which an owner follows them."""

from jurybox_gateway.web.labelling import desk, inbox, sheets, standing

ROUTERS = [inbox.router, desk.router, standing.router, sheets.router]
