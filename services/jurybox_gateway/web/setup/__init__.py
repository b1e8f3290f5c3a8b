"""The pages that set a suite up and start it."""

from jurybox_gateway.web.setup import (
    cases,
    checks,
    connect,
    describe,
    documents,
    entry,
    importing,
    rubrics,
    running,
    suites,
    transfer,
    writing,
)

# Fixed addresses, such as /suites/new, come before those that they would match.
_STEPS = (documents, connect, writing, importing, rubrics, checks, running, entry, cases)
ROUTERS = [part.router for part in (describe, transfer, suites, *_STEPS)]
