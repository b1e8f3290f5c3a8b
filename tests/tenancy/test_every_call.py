"""Every call in the descriptors, over gRPC and as JSON."""

import json
from functools import cache

import pytest
from google.protobuf.json_format import MessageToDict

from jurybox.errors import JuryboxError
from jurybox.statuses import codes_of
from jurybox_gateway.access.rules import RULES
from tests.support.servers import TOKEN
from tests.tenancy.every_call import CALLS
from tests.tenancy.tenant import BY_NAME, Tenant, call

ROLES = ("reviewer", "viewer", "editor", "admin")
HOLDERS = {
    "member": ROLES,
    "reviewer": ("reviewer", "editor", "admin"),
    "viewer": ("viewer", "editor", "admin"),
    "editor": ("editor", "admin"),
    "admin": ("admin",),
    "operator": (),
}
# One fails by its row, and the other by the version of a golden set that is empty in any other project.
UNKNOWN = {"ImportLabels": 400, "DecideGolden": 409}


@pytest.fixture(scope="module")
def world(site):
    ours, theirs = Tenant(site), Tenant(site)
    assert all([ours.run, ours.new_person()])
    return ours, {role: site.token(role, ours.name) for role in ROLES}, site.token("admin", theirs.name)


def over_grpc(site, token, project, name, fields):
    try:
        return 200, str(call(site, token, project, name, **fields))
    except JuryboxError as error:
        return codes_of(error).http, str(error)


@cache
def client_of(site):
    return site.stranger()


def as_json(site, token, project, name, fields):
    request = BY_NAME[name].request(**fields, **{"last": True} if BY_NAME[name].uploads else {})
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    reply = client_of(site).post(
        f"/v1/{name}", json=MessageToDict(request), headers=headers | {"Jurybox-Project": project}
    )
    return reply.status_code, reply.text


def test_every_call_has_a_rule_and_is_walked():
    assert set(BY_NAME) == set(RULES) == set(CALLS)


@pytest.mark.parametrize("name", BY_NAME)
def test_a_call_works_only_with_its_role_and_in_its_own_project(site, world, name):
    (ours, tokens, outsider), walk = world, CALLS[name]
    least = tokens[HOLDERS[walk.role][0]] if HOLDERS[walk.role] else TOKEN
    # The very request that is refused below must then work, so its ids were live and it had no effect.
    fields = walk.request(ours)
    for send in over_grpc, as_json:
        assert [send(site, token, ours.name, name, fields)[0] for token in ("", "jurybox_x")] == [401, 401]
        for role in set(ROLES) - set(HOLDERS[walk.role]):
            assert (role, send(site, tokens[role], ours.name, name, fields)[0]) == (role, 403)
        assert send(site, outsider, ours.name, name, fields)[0] == 403
        status, answer = send(site, outsider, "", name, fields)
        if walk.role == "operator":
            assert status == 403
        elif walk.names_an_id:
            assert status == UNKNOWN.get(name, 404), answer
        else:
            assert [text for text in private_texts(ours, fields) if text in answer] == []
    status, answer = over_grpc(site, least, ours.name, name, fields)
    assert status == 200, answer
    if RULES[name].changes:
        log = site.call("ListAuditEvents", ours.name, operators=walk.role == "operator").events
        assert (name, "done") in [(event.action, event.outcome) for event in log[:3]]
    else:
        assert as_json(site, least, ours.name, name, fields)[0] == 200


def private_texts(tenant, request):
    """What only this project knows, less what the outsider sent."""
    people, tokens = tenant.call("ListPeople").people, tenant.call("ListTokens").tokens
    known = [tenant.run, tenant.suite.id, tenant.suite.suite.name, "question 7", "earlier answer"]
    known += [each.id for each in (*people, *tokens)]
    return [text for text in known if text not in json.dumps(request, default=str)]
