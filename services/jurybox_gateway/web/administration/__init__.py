"""What admins and operators manage, beside people: tokens, the audit log, spending, old runs and projects."""

from jurybox_gateway.web.administration import audit, projects, tokens, upkeep

ROUTERS = [tokens.router, audit.router, upkeep.router, projects.router]
