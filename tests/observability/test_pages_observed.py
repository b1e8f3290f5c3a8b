"""Pages in traces, metrics and the log, and what stays out of all three."""

import re
from contextlib import closing

from tests.observability.observers import get, operations_urls
from tests.support.servers import TOKEN
from tests.support.site import Site


def test_a_page_is_named_by_its_route_and_no_secret_or_address_is_recorded(team, receiver):
    with closing(Site(team, JURYBOX_LOG_LEVEL="info", **receiver.settings)) as site:
        admin, unused = site.client(), site.link("viewer")
        made = admin.post("/tokens", data={"name": "canary", "role": "viewer", "days": 1})
        token = re.search(r"jurybox_[\w-]{40,}", made.text)[0]
        stranger = site.stranger()
        stranger.post("/v1/ListRuns", json={}, headers={"Authorization": f"Bearer {token}"})
        for address in unused.url, "/runs", "/healthz":
            stranger.get(address)
        for address in "/runs/canary?search=canary", "/canary":
            admin.get(address)
        admin.request("PATCH", "/people")
        metrics = get(f"{operations_urls(site.log)[0]}/metrics")[1]
        events = str(site.call("ListAuditEvents"))
        secrets = ["canary", TOKEN, token, unused.secret, *admin.cookies.values()]
    counted = re.findall(r'api_calls_total\{method="(.*?)",outcome="(\w+)",protocol="web"\} (\d+)', metrics)
    assert {
        ("POST /tokens", "ok", "1"),
        ("GET /sign-in/{secret}", "ok", "1"),
        ("GET /runs/{run_id}", "refused", "1"),
        ("unrouted", "refused", "3"),
    } <= set(counted)
    assert receiver.named("POST /tokens")[0].attributes["jurybox.protocol"] == "web"
    recorded = f"{metrics} {events} {receiver.spans} {site.log}"
    assert [secret for secret in secrets if secret in recorded] == []
