"""Every route of the web app. The JSON routes are walked with their calls."""

from unittest.mock import MagicMock

import pytest
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts

from jurybox_gateway.web.app import add_pages
from tests.tenancy.every_route import filled
from tests.tenancy.tenant import Tenant
from tests.tenancy.test_every_call import HOLDERS, ROLES
from tests.web.kept_suites import text_of
from tests.web.test_guards import roles_asked_by


def routes():
    app = FastAPI(openapi_url=None)
    add_pages(app, MagicMock())
    return {
        f"{method} {route.path}": roles_asked_by(route.dependant)
        for route in iter_route_contexts(app.routes)
        for method in route.methods
        if not route.path.startswith(("/static/", "/sign-in", "/sign-out"))
    }


ROUTES = routes()


@pytest.fixture(scope="module")
def world(site):
    ours, theirs = Tenant(site), Tenant(site)
    assert all([ours.run, ours.new_person()])
    clients = {role: ours.client(role) for role in (*ROLES, "operator")}
    return ours, clients | {"stranger": site.stranger(), "outsider": theirs.client(name="Oscar")}


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_works_only_with_its_role_and_in_its_own_project(world, route):
    (ours, clients), (method, path) = world, route.split()
    address, query, form, files = filled(ours, method, path)
    holders = [role for role in ROLES if all(role in HOLDERS[need] for need in ROUTES[route])]

    def send(who, **more):
        return clients[who].request(
            method, address, params=query | more, data=form, files=files, follow_redirects=False
        )

    # The very request that is refused must then work, so its ids were live and it had no effect.
    assert send("stranger").status_code == 401
    for role in set(ROLES) - set(holders):
        assert (role, send(role).status_code) == (role, 403)
    assert send("outsider", project=ours.name).status_code == 404
    outside = send("outsider")
    if not holders:
        assert outside.status_code == 403
    elif "_id}" in path or "run_id" in (form or {}):
        assert outside.status_code == 404
    private = [ours.name, ours.run, ours.suite.id, "Rita", "question 7", "earlier answer"]
    sent = f"{address} {ours.name} {ours.run} {ours.suite.id}" if path == "/audit" else address  # and refused
    assert [text for text in private if text in outside.text and text not in sent] == []
    own = send(holders[0] if holders else "operator", project=ours.name)
    assert own.status_code in (200, 303), text_of(own)[-900:]
