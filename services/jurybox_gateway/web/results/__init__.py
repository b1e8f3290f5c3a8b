"""The pages of runs and their results."""

from jurybox_gateway.web.results import case, downloads, importing, items, listing, run, trends

# /runs/import comes before /runs/{run_id}.
ROUTERS = [each.router for each in (listing, importing, run, downloads, items, case, trends)]
