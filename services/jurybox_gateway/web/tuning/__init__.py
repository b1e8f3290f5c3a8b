"""The pages that tune a judge's prompt."""

from jurybox_gateway.web.tuning import outcome, starting

# "/tuning/new" must come before "/tuning/{run_id}".
ROUTERS = [starting.router, outcome.router]
