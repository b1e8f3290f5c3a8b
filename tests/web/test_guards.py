"""What stands before every route."""

import http.client
import re
from contextlib import closing
from unittest.mock import MagicMock

import pytest
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts

from jurybox_gateway.web.app import add_pages
from jurybox_gateway.web.visit import InRole
from tests.support.site import Site
from tests.support.waiting import PATIENCE_SECONDS


def roles_asked_by(dependant):
    own = [dependant.call.role] if isinstance(dependant.call, InRole) else []
    return own + [role for inner in dependant.dependencies for role in roles_asked_by(inner)]


@pytest.fixture(scope="module")
def routes():
    """The method, an address and the roles of every route that needs a sign-in."""
    app = FastAPI(openapi_url=None)
    add_pages(app, MagicMock())
    open_to_all = ("/static/", "/sign-in")
    found = [
        (method, re.sub(r"\{.*?\}", "1", route.path), roles_asked_by(route.dependant))
        for route in iter_route_contexts(app.routes)
        for method in route.methods
        if not route.path.startswith(open_to_all)
    ]
    assert ("POST", "/people/1/remove", ["admin"]) in found
    return found


@pytest.fixture
def site(shared_site):
    return shared_site


@pytest.mark.parametrize("token", [None, "", "é", "another session's"])
def test_every_change_is_refused_without_the_sessions_own_token(site, routes, token):
    client, other = site.client(), site.client()
    del client.headers["X-CSRF-Token"]
    sent = other.headers["X-CSRF-Token"] if token == "another session's" else token
    for method, path, _ in routes:
        if method != "GET":
            page = client.request(method, path, data={} if sent is None else {"csrf_token": sent})
            assert (path, page.status_code, "earlier sign-in" in page.text) == (path, 403, True)


def test_every_route_names_a_role_or_at_least_needs_a_session(site, routes):
    """tests/tenancy tries each of the other routes as a stranger, and in every role."""
    assert {path for _, path, asked in routes if not asked} == {"/", "/sign-out"}
    assert [site.stranger().request(method, "/sign-out").status_code for method in ("GET", "POST")] == [
        401,
        401,
    ]


def test_a_reviewer_can_reach_only_the_labelling_pages(routes):
    assert {path.split("/")[1] for _, path, asked in routes if set(asked) == {"reviewer"}} == {"review"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_form_from_another_origin_changes_nothing(site, headers):
    client, link = site.client(), site.link()
    assert client.post("/sign-out", headers=headers).status_code == 403
    assert site.stranger().post(link.url, headers=headers).status_code == 403
    assert client.post(link.url, headers={"Origin": site.url}, follow_redirects=False).status_code == 303


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9", 200), ("[::1]", 200), ("other.test", 400), ("127.0.0.1.other.test", 400), ("[", 400)],
)
def test_pages_answer_only_to_loopback_names_and_health_to_any(site, host, status):
    statuses = [
        site.stranger().get(path, headers={"Host": host}).status_code for path in ("/sign-in", "/healthz")
    ]
    assert statuses == [status, 200]


def test_a_public_address_is_answered_and_goes_into_links_and_makes_cookies_secure(team):
    with closing(Site(team, JURYBOX_PUBLIC_URL="https://Jurybox.test/")) as site:
        assert (site.owners_link, site.link().url.rpartition("/")[0]) == (
            None,
            "https://jurybox.test/sign-in",
        )
        headers = {"Host": "jurybox.test", "Origin": "https://jurybox.test"}
        reply = site.stranger().post(f"/sign-in/{site.link().secret}", headers=headers)
    assert reply.status_code == 303
    for cookie in reply.headers.get_list("set-cookie"):
        assert re.fullmatch(r"__Host-jurybox-.*; Secure", cookie)


@pytest.mark.parametrize(
    ("path", "status", "heading"),
    [
        ("/people", 200, "People"),
        ("/nowhere", 404, "There is nothing here"),
        ("/static/1/nothing.css", 404, "There is nothing here"),
        ("/runs/unknown", 404, "There is nothing here"),
        ("/people/1/remove", 405, "That address cannot be opened"),
        ("/runs/1/items/first", 400, "That did not work"),
    ],
)
def test_every_answer_is_a_designed_page_with_the_security_headers(site, path, status, heading):
    page = site.client().get(path)
    assert (page.status_code, heading in page.text, "<code>jurybox" in page.text) == (status, True, False)
    policy = page.headers["content-security-policy"]
    assert ("default-src 'none'" in policy, "unsafe" in policy) == (True, False)
    assert (page.headers["cache-control"], page.headers["x-content-type-options"]) == ("no-store", "nosniff")


@pytest.mark.parametrize(
    ("role", "megabytes", "status"), [("editor", 501, 413), ("reviewer", 17, 413), (None, 1, 401)]
)
def test_an_upload_is_refused_before_any_of_it_is_sent(site, role, megabytes, status):
    cookies = site.client(role).cookies if role else {}
    headers = {
        "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
        "Content-Type": "multipart/form-data; boundary=b",
        "Content-Length": str(megabytes * 10**6),
    }
    with closing(
        http.client.HTTPConnection(site.url.removeprefix("http://"), timeout=PATIENCE_SECONDS)
    ) as connection:
        connection.request("POST", "/sign-out", headers=headers)
        assert connection.getresponse().status == status


def test_a_body_of_unstated_length_is_limited_too(site):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    page = site.stranger().post("/sign-in/x", content=iter([b"name=", b"x" * 20_000]), headers=form)
    assert (page.status_code, "That is too large" in page.text) == (413, True)


def test_assets_are_compressed_and_kept_only_under_their_hash(site):
    stranger = site.stranger()
    address = re.search(r'href="(\S+/app.css)"', stranger.get("/sign-in").text)[1]
    sheet = stranger.get(address)
    assert (sheet.headers["content-encoding"], ".topbar" in sheet.text) == ("gzip", True)
    assert "immutable" in sheet.headers["cache-control"]
    assert stranger.get("/static/older/app.css").headers["cache-control"] == "no-store"
