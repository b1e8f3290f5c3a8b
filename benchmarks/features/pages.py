"""Every page, over HTTP. They come from the routers, so a new one is timed unasked."""

import html
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import urljoin

from benchmarks.features import golden, results
from benchmarks.features.bench import Bench
from benchmarks.features.server import Server, server
from jurybox_gateway.web import app, home, people

ITEM_FILTERS = (
    "rubric=safety&locale=de",
    "outcome=failed",
    "outcome=stopped",
    "status=split",
    "case=passed",
    "case=undecided",
    "case=vetoed",
    "check=drafts",
    "check=drafts&check_status=unscored",
    "tag=persona:+Person+3",
    "disagreement=judges",
    "disagreement=reviewers",
    "text=salary",
    "text=nowhere",
    "outcome=failed&tag=topic-7&text=nowhere",
    "judge=context_overlap&rubric=safety&label=fail&vote=fail",
)
# The addresses of a route that takes more than the large run or the kept suite.
VARIANTS = {
    "/trends": ["?suite=nightly"],
    "/runs/{run_id}/items": ["", *(f"?{query}" for query in ITEM_FILTERS)],
    "/runs/{run_id}/labelling/sheet": ["?items=sample&suffix=xlsx"],
    "/review/{run_id}": ["?queue=sample", "?queue=review"],
    "/review/{run_id}/assistance": ["?queue=sample&position={held}&under=tone"],
    "/releases/new": ["?suite=golden"],
    "/tuning/new": ["?suite=golden"],
    "/suites/find": ["?name=golden"],
    "/suites/{suite_id}/{nouns}": ["", "?page=100", "?search=salary&locale=en&tag=web"],
    "/suites/{suite_id}/checks": ["?kind=length"],
    "/suites/{suite_id}/coverage": ["?show=figures"],
    "/suites/{suite_id}/{nouns}/export": ["?kind=jsonl"],
    "/suites/{suite_id}/connect/probe": ["?name=current"],
}
PARAMETERS = {"position": 7, "number": 1, "part": "bar", "nouns": "cases", "what": "cases"}
# The `name` of a route, and its `run_id` where that is not the large run, by how the route begins.
NAMES = {"/runs/{run_id}/themes": "themes.html", "/projects": "project-0", "": "report.html"}
RUNS = {
    "/releases": "release",
    "/tuning": "tuning",
    "/suites": "generation",
    "/review": "withheld",
    "": "run",
}
WHOLE = re.compile(r"/download/|/export$|/sheet$|\.zip$")


def _routes() -> Iterator[tuple[str, str]]:
    areas = {area.__name__.rpartition(".")[2]: area.ROUTERS for area in app.AREAS}
    areas["administration"] = (*areas["administration"], home.router, people.router)
    for area, routers in areas.items():
        for route in (route for router in routers for route in router.routes):
            if "GET" in route.methods:
                yield area, route.path


def _address(served: Server, route: str) -> str:
    name, run = (next(by[start] for start in by if route.startswith(start)) for by in (NAMES, RUNS))
    return route.format(**PARAMETERS, name=name, run_id=served.names[run], suite_id=served.names["suite_id"])


def _get(served: Server, address: str) -> str:
    client = served.operator if address.startswith("/projects") else served.web
    return client.get(address).raise_for_status().text


def pages(bench: Bench) -> None:
    served = server(bench)
    for area, route in _routes():
        size = f"{bench.many(golden.CASES):,} cases" if area == "setup" else results.size(bench)
        feature, whole = f"Pages: {area}", bool(WHOLE.search(route))
        if whole or route.endswith("/coverage"):
            feature, whole = "Downloads" if whole else "The figures of the coverage page", True
        for query in VARIANTS.get(route, [""]):
            filled = query.format(held=served.held_position()) if "{held}" in query else query
            ask = partial(_get, served, _address(served, route) + filled)
            served.time(feature, size, f"`{route}{query}`", ask, whole)
    items = _address(served, "/runs/{run_id}/items")
    second = html.unescape(re.findall(r'href="([^"]*[?;&]page=[^"]*)"', _get(served, items))[0])
    ask = partial(_get, served, urljoin(items, second))
    served.time("Pages: results", results.size(bench), "the second page of items", ask)
