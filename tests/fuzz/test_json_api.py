"""schemathesis on a real server. Its requests are mixed with real ones, so that they reach the handlers."""

import json
from collections import Counter

import pytest
import schemathesis
from google.protobuf.json_format import MessageToDict
from hypothesis import given
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from tests.fuzz.capped import capped_tenant
from tests.fuzz.spoiling import CHANCE, TIMES, seeded, spoilt
from tests.support.servers import TOKEN
from tests.support.waiting import PATIENCE_SECONDS
from tests.tenancy.every_call import CALLS
from tests.tenancy.tenant import BY_NAME

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
QUICK_CALLS = ["GetReport", "ListItems", "StreamRecord", "GiveLabel", "ListGolden", "Score", "CreateToken"]


@pytest.fixture(params=["sqlite", "postgresql"] if TIMES > 1 else ["postgresql"])
def tenant(request, tmp_path):
    database = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else ""
    with capped_tenant(tmp_path, database) as tenant:
        yield tenant


def real_body(tenant, name):
    method = BY_NAME[name]
    request = method.request(**CALLS[name].request(tenant), **{"last": True} if method.uploads else {})
    return MessageToDict(request, preserving_proto_field_name=True)


def mixed(real, made_up, keeps):
    """What was made up, with the real value at most places that have one."""
    if isinstance(real, dict) and isinstance(made_up, dict):
        return real | {key: mixed(real.get(key), value, keeps) for key, value in made_up.items()}
    return real if real is not None and keeps.random() < 0.8 else made_up


@st.composite
def requests_for(draw, operation, real):
    way = draw(st.sampled_from(["mixed", "spoilt", "mixed", "as made", "mixed", "invalid"]))
    if way == "spoilt":
        return operation.Case(body=json.dumps(draw(spoilt(real))).encode(), media_type="application/json")
    mode = GenerationMode.NEGATIVE if way == "invalid" else GenerationMode.POSITIVE
    case = draw(operation.as_strategy(generation_mode=mode))
    if way == "mixed":
        case.body = mixed(real, case.body, draw(CHANCE))
        case.media_type = "application/json"
    return case


def try_call(tenant, operation, real, statuses, failures):
    headers = {"Authorization": f"Bearer {TOKEN}", "Jurybox-Project": tenant.name}

    def send(case):
        reply = case.call(
            base_url=tenant.site.url, headers=headers, timeout=PATIENCE_SECONDS, allow_redirects=False
        )
        statuses[reply.status_code] += 1
        try:
            case.validate_response(reply, checks=CHECKS)
        except FailureGroup as failure:
            failures.setdefault(operation.path, failure.message)
        return reply

    @seeded(1 if TIMES > 1 else 6)
    @given(requests_for(operation, real))
    def made_up(case):
        send(case)

    assert send(operation.Case(body=real, media_type="application/json")).status_code == 200, operation.path
    made_up()


def test_no_request_is_a_server_error_and_every_reply_is_as_the_document_says(tenant):
    document = tenant.site.stranger().get("/api/openapi.json").json()
    for shape in document["components"]["schemas"].values():
        # The document leaves room for later fields, but today's server takes and sends no others.
        shape |= {"additionalProperties": False} if "properties" in shape else {}
    # Otherwise many requests are spent on leaving the token out, which tests/tenancy does for every call.
    schema = schemathesis.openapi.from_dict(document | {"security": []})
    # Deleting comes last, since a made-up request may delete what the real ones need.
    names = sorted(CALLS if TIMES > 1 else QUICK_CALLS, key=lambda name: name.startswith("Delete"))
    statuses, failures = Counter(), {}
    for name in names:
        try_call(tenant, schema[f"/v1/{name}"]["POST"], real_body(tenant, name), statuses, failures)
    print(f"{statuses.total():,} requests: {dict(statuses)}")
    assert not failures, "\n".join(failures.values())
