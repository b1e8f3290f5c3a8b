"""Links, sessions and where a sign-in leads."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from playwright.async_api import expect

from tests.support.site import Site, own_site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server of its own, since these tests spend its owner's link and end all its sessions."""
    with own_site(tmp_path_factory.mktemp("sign-in")) as started:
        yield started


async def test_the_owner_chooses_a_name_and_arrives_at_the_page_that_they_asked_for(
    site, open_page, check_accessibility
):
    page = await open_page("/people?from=mail", None)
    await expect(page.get_by_role("heading")).to_have_text("Sign in with your link")
    await check_accessibility(page)
    await page.goto(site.owners_link)
    await page.get_by_label("Your name").fill("  ")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("Give a name.")
    await check_accessibility(page)
    await page.get_by_label("Your name").fill("Ólafur")
    await page.keyboard.press("Enter")
    await page.wait_for_url("**/people?from=mail")
    await expect(page.get_by_role("banner")).to_contain_text("Ólafur Admin")

    await page.get_by_role("link", name="Sign out").click()
    await page.get_by_role("button", name="Sign out").click()
    await page.wait_for_url("**/sign-in")
    assert (await page.goto(site.owners_link)).status == 401
    await expect(page.get_by_role("heading")).to_have_text("This link no longer works")


def test_fetching_a_link_does_not_spend_it_and_signing_in_does(site):
    url = site.link().url
    replies = [site.stranger().request(method, url) for method in ("GET", "GET", "POST", "POST", "GET")]
    assert [reply.status_code for reply in replies] == [200, 200, 303, 401, 401]
    (cookie,) = [line for line in replies[2].headers.get_list("set-cookie") if "-session=" in line]
    assert ("HttpOnly" in cookie, "SameSite=lax" in cookie) == (True, True)


def test_someone_who_is_signed_in_can_come_back_through_their_spent_link(site):
    client, url = site.stranger(), site.link().url
    client.post(url)
    assert client.get(url).headers["location"] == "/"


def test_signing_out_ends_the_session_on_the_server(site):
    client, copy = site.client(), site.stranger()
    copy.cookies.update(client.cookies)
    assert copy.get("/people").status_code == 200
    client.post("/sign-out")
    assert copy.get("/people").status_code == 401


def test_links_and_sessions_expire(site):
    client, link = site.client(), site.link()
    site.sql(f"UPDATE sign_in_links SET expire_time = 1 WHERE person = '{link.person.id}'")
    site.sql("UPDATE sessions SET expire_time = expire_time - 31 * 86400")
    assert (client.get("/people").status_code, site.stranger().post(link.url).status_code) == (401, 401)


def test_neither_a_link_nor_a_session_is_stored_or_logged(site):
    secrets = [site.link().secret, max(site.client().cookies.values(), key=len)]
    stored = site.team.stored_bytes() + site.log.encode()
    assert [secret.encode() in stored for secret in secrets] == [False, False]


@pytest.mark.parametrize(
    "wanted", ["//other.test", "/\\other.test", "/\t/other.test", "https://other.test", "/a\r\nb: c", "runs"]
)
def test_a_sign_in_leads_only_to_a_local_path(site, wanted):
    assert site.stranger().post(site.link().url, params={"next": wanted}).headers["location"] == "/"


def test_each_role_starts_where_its_work_is_and_sees_only_what_it_may_open(site):
    def start_of(role):
        return site.client(role).get("/", follow_redirects=False).headers["location"]

    def menu_of(role):
        menu = re.search(r'aria-label="Main">(.*?)</nav>', site.client(role).get("/sign-out").text, re.DOTALL)
        return " ".join(re.findall(r">(\w+)</a>", menu[1]))

    assert {role: (start_of(role), menu_of(role)) for role in ("reviewer", "viewer", "editor", "admin")} == {
        "reviewer": ("/review", "Review"),
        "viewer": ("/runs", "Runs"),
        "editor": ("/suites", "Suites Runs Review"),
        "admin": ("/suites", "Suites Runs Review Manage"),
    }
    site.run()
    assert start_of("admin") == "/runs"


def test_gateways_share_sessions_and_installations_do_not(site, team, postgres):
    with closing(Site(team, JURYBOX_DATABASE_URL=postgres.new_database())) as other:
        other.serve("")
        gateways, client = re.findall(r"Pages: (\S+)", other.log), other.client()
        client.post(site.link().url)  # one browser, signed in to both installations on one host
        assert [client.get(f"{url}/people").status_code for url in (*gateways, site.url)] == [200] * 3

        path, racers = f"/sign-in/{other.link().secret}", [other.stranger() for _ in range(6)]
        with ThreadPoolExecutor(6) as pool:
            replies = pool.map(lambda racer, url: racer.post(url + path).status_code, racers, gateways * 3)
        assert sorted(replies) == [303] + [401] * 5


def test_a_fault_shows_no_trace_and_an_outage_no_path(team):
    with closing(Site(team)) as site:
        client = site.client()
        site.sql("UPDATE people SET sign_in_time = 1e18 WHERE name = ''")
        fault = client.get("/people")
        site.sql("DROP TABLE sessions")
        outage = client.get("/people")
    assert (fault.status_code, "Something went wrong" in fault.text) == (500, True)
    assert (outage.status_code, "not available just now" in outage.text) == (503, True)
    assert ("Traceback" in site.log, "Traceback" in fault.text) == (True, False)
    assert str(team.folder) not in outage.text
