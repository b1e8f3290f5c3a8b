"""The pages of runs and their results."""

from jurybox_gateway.web.results import case, downloads, importing, items, listing, run, traffic, trends

# /runs/import and /runs/traffic come before /runs/{run_id}.
ROUTERS = [each.router for each in (listing, importing, traffic, run, downloads, items, case, trends)]
