"""Signing in at an identity provider."""

import base64
import json
import re
import time
from contextlib import closing

import grpc
import pytest
from joserfc import jwt
from joserfc.jwk import OctKey
from playwright.async_api import expect

from jurybox.errors import InputError
from jurybox_gateway.access.oidc_settings import OidcSettings
from tests.support.site import Site
from tests.support.stand_in import StandIn
from tests.support.team import Team
from tests.tenancy.provider import CLIENT_ID, CLIENT_SECRET, Provider, new_key

GROUPS = {
    "hr-staff": {"hr": "reviewer"},
    "hr-leads": {"hr": "editor", "pay": "viewer"},
    "platform": {"*": "admin"},
}


@pytest.fixture(scope="module")
def provider():
    with closing(Provider()) as started:
        yield started


@pytest.fixture(scope="module")
def site(tmp_path_factory, provider):
    settings = {"ISSUER": provider.url, "CLIENT_ID": CLIENT_ID, "CLIENT_SECRET": CLIENT_SECRET}
    settings |= {"GROUPS_CLAIM": "teams", "GROUPS": json.dumps(GROUPS)}
    variables = {f"JURYBOX_OIDC_{name}": value for name, value in settings.items()}
    with (
        closing(StandIn()) as stand_in,
        closing(Site(Team(tmp_path_factory.mktemp("provider"), stand_in), **variables)) as started,
    ):
        for project in "hr", "pay":
            started.call("CreateProject", project=project)
        yield started


def way_back(client):
    return re.search(r'<a href="(.*?)"', client.get("/sign-in/provider", follow_redirects=True).text)[1]


@pytest.fixture
def sign_in(site, provider):
    def signed_in(subject, *groups, **claims):
        provider.claims, client = (
            {"sub": subject, "name": subject.title(), "teams": groups} | claims,
            site.stranger(),
        )
        client.status = client.get(way_back(client)).status_code
        return client

    return signed_in


def people_of(site, project):
    return {person.name: person for person in site.call("ListPeople", project).people}


async def test_groups_give_roles_and_the_browser_comes_back_to_the_page_it_asked_for(
    site, provider, browser, check_accessibility
):
    provider.claims = {"sub": "ana", "name": "Ana Lúcia", "teams": ["hr-staff", "hr-leads", "unknown"]}
    page = await browser.new_page(base_url=site.url)
    await page.goto("/runs?project=pay")
    await check_accessibility(page)
    await page.get_by_role("link", name="Sign in with your work account").click()
    await page.get_by_role("link", name="Continue").click()
    await page.wait_for_url("**/runs?project=pay")
    await expect(page.get_by_role("banner")).to_contain_text("Ana Lúcia Viewer")
    await page.get_by_text("Project: pay").click()
    await expect(page.get_by_role("banner").get_by_role("listitem")).to_have_text(["hr", "pay"])
    await page.get_by_role("link", name="hr", exact=True).click()
    await expect(page.get_by_role("banner")).to_contain_text("Ana Lúcia Editor")
    (session,) = [each for each in await page.context.cookies() if each["name"].endswith("-session")]
    assert session["expires"] < time.time() + 8 * 3600 + 1

    provider.claims["aud"] = "another-client"
    await page.context.clear_cookies()
    await page.goto("/sign-in/provider")
    await page.get_by_role("link", name="Continue").click()
    await expect(page.get_by_role("alert")).to_contain_text("could not be confirmed")


@pytest.mark.parametrize(
    "wrong",
    [
        {"iss": "http://localhost:1"},
        {"aud": "another-client"},
        {"aud": [CLIENT_ID, "another-client"], "azp": "another-client"},
        {"nonce": "an-earlier-one"},
        {"exp": int(time.time()) - 120},
        *({claim: None} for claim in ("iss", "aud", "nonce", "exp", "sub")),
    ],
    ids=lambda wrong: "-".join(f"{name}-{value is not None}" for name, value in wrong.items()),
)
def test_a_token_with_a_wrong_or_missing_claim_signs_nobody_in(sign_in, wrong):
    assert sign_in("bo", "platform").get("/projects").status_code == 200
    refused = sign_in("bo", "platform", **wrong)
    assert (refused.status, refused.get("/projects").status_code) == (403, 401)


def unsigned(claims):
    parts = (
        base64.urlsafe_b64encode(json.dumps(part).encode()).decode() for part in ({"alg": "none"}, claims)
    )
    return ".".join([*(part.rstrip("=") for part in parts), ""])


@pytest.mark.parametrize(
    "sign",
    [
        lambda claims: jwt.encode({"alg": "RS256", "kid": "current"}, claims, new_key()),
        lambda claims: jwt.encode({"alg": "HS256"}, claims, OctKey.import_key(CLIENT_SECRET)),
        unsigned,
        lambda _: "no token",
    ],
)
def test_a_token_that_the_providers_key_did_not_sign_signs_nobody_in(sign_in, provider, monkeypatch, sign):
    monkeypatch.setattr(provider, "sign", sign)
    refused = sign_in("bo", "platform")
    assert (refused.status, refused.get("/projects").status_code) == (403, 401)


def test_a_new_key_at_the_provider_needs_no_restart(sign_in, provider):
    provider.key = new_key()
    assert sign_in("bo", "platform").status == 303


def test_the_way_back_works_once_and_only_in_the_browser_that_set_out(site, provider):
    provider.claims = {"sub": "bo", "teams": "platform"}
    own, other, fresh = site.stranger(), site.stranger(), site.stranger()
    back, _ = way_back(own), way_back(other)
    assert [client.get(back).status_code for client in (fresh, other, own, own)] == [403, 403, 303, 403]


def test_a_lost_group_takes_its_role_from_every_session_at_the_next_sign_in(site, sign_in):
    first = sign_in("cy", "platform", "hr-staff")
    assert first.get("/projects").status_code == 200
    sign_in("cy", "hr-staff")
    assert [first.get(path).status_code for path in ("/projects", "/runs", "/review")] == [403, 403, 200]
    assert (sign_in("cy").status, first.get("/review").status_code) == (403, 401)
    assert "Cy" not in people_of(site, "hr")
    last = site.call("ListAuditEvents", operators=True).events[0]
    assert (last.actor.name, last.action, last.outcome) == ("Cy", "SignIn", "refused")


def test_a_person_is_their_subject_and_never_their_name(site, sign_in):
    invited = site.link("admin", "Dee", "hr").person
    sign_in("first", "hr-staff", name="Dee")
    sign_in("first", name="Dee")  # even with no role, they keep the name that their labels carry
    second = sign_in("second", "hr-staff", name="DEE")
    sign_in("first", "hr-staff", name="Dee Renamed")
    dees = {
        name: person.id for name, person in people_of(site, "hr").items() if name.lower().startswith("dee")
    }
    assert (list(dees), dees["Dee"], second.get("/people").status_code) == (
        ["Dee", "Dee (2)", "DEE (3)"],
        invited.id,
        403,
    )


def test_an_admin_cannot_make_a_link_for_someone_from_the_provider_or_change_their_role(site, sign_in):
    operator = sign_in("eve", "platform")
    eve, admin = people_of(site, "hr")["Eve"], site.client("admin", project="hr")
    assert admin.post(f"/people/{eve.id}/link").status_code == 409
    assert admin.post(f"/people/{eve.id}/role", data={"role": "viewer"}).status_code == 409
    with pytest.raises(grpc.RpcError, match="needs no link"):
        site.call("CreateLink", "hr", name="Eve")
    assert operator.get("/people", params={"project": "hr"}).text.count("from their groups")


def test_neither_the_clients_secret_nor_a_link_is_logged(site, sign_in):
    sign_in("bo", "platform", nonce="wrong")
    assert ("was refused" in site.log, CLIENT_SECRET in site.log, site.owners_link) == (True, False, None)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ISSUER", "http://id.example.com"),
        ("ISSUER", ""),
        ("CLIENT_ID", ""),
        *(
            ("GROUPS", text)
            for text in ("", "[]", '{"a": "admin"}', '{"a": {"hr": "owner"}}', '{"a": {"H R": "admin"}}')
        ),
    ],
)
def test_a_wrong_setting_is_refused_by_name(name, value):
    settings = {"ISSUER": "https://id.example.com", "CLIENT_ID": "x", "GROUPS": "{}", name: value}
    with pytest.raises(InputError, match=f"JURYBOX_OIDC_{name} must"):
        OidcSettings.from_environment({f"JURYBOX_OIDC_{key}": text for key, text in settings.items()})
