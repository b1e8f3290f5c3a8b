"""The People page, and the same calls over gRPC."""

import re

import grpc
import pytest
from playwright.async_api import expect

from jurybox_proto.people_pb2 import ROLE_ADMIN


@pytest.fixture
def site(shared_site):
    return shared_site


def id_of(site, name):
    (person,) = [person for person in site.call("ListPeople").people if person.name == name]
    return person.id


async def test_an_admin_invites_someone_who_signs_in_and_is_then_removed(open_page, check_accessibility):
    admin = await open_page("/people", permissions=["clipboard-read", "clipboard-write"])
    await admin.get_by_label("Name", exact=True).fill("ليلى <b>")
    await admin.get_by_role("button", name="Make their link").click()
    await admin.get_by_role("button", name="Copy").click()
    await expect(admin.get_by_role("button", name="Copied")).to_be_visible()
    await check_accessibility(admin)

    guest = await open_page(await admin.evaluate("navigator.clipboard.readText()"), None)
    await expect(guest.get_by_role("heading")).to_have_text("Welcome, ليلى <b>")
    await check_accessibility(guest)
    await guest.keyboard.press("Enter")
    await guest.wait_for_url("**/review")
    await expect(guest.get_by_role("navigation", name="Main").get_by_role("link")).to_have_text(["Review"])

    admin.once("dialog", lambda dialog: dialog.dismiss())
    await admin.get_by_role("button", name="Remove ليلى").click()
    assert (await guest.goto("/sign-out")).status == 200
    admin.once("dialog", lambda dialog: dialog.accept())
    await admin.get_by_role("button", name="Remove ليلى").click()
    await expect(admin.get_by_text("was removed. Their labels stay.")).to_be_visible()
    assert (await guest.reload()).status == 401
    await admin.reload()
    await expect(admin.get_by_text("was removed")).to_have_count(0)


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("  oLIVE ", 409, "Someone is already called Olive."),
        ("Ｏｌｉｖｅ", 409, "Someone is already called Olive."),
        (" ", 400, "Give a name."),
        ("x" * 81, 400, "up to 80 characters"),
        ("Oli\u202eve", 400, "invisible character"),
    ],
)
def test_a_refused_invitation_comes_back_with_what_was_typed(site, name, status, message):
    page = site.client().post("/people", data={"name": name, "role": "editor"})
    assert (page.status_code, message in page.text) == (status, True)
    assert f'value="{name}"' in page.text
    assert 'value="editor" checked' in page.text


def test_an_invitation_needs_a_known_role(site):
    page = site.client().post("/people", data={"name": "Nobody", "role": "king"})
    assert (page.status_code, "Choose a role" in page.text) == (400, True)


def test_a_new_role_holds_from_the_next_request(site):
    admin, person = site.client(), site.client("viewer", "Promoted")
    assert person.get("/people").status_code == 403
    admin.post(f"/people/{id_of(site, 'Promoted')}/role", data={"role": "admin"})
    assert person.get("/people").status_code == 200


def test_a_new_link_ends_the_earlier_one(site):
    first = site.link("reviewer", "Forgetful")
    page = site.client().post(f"/people/{first.person.id}/link")
    second = re.search(r'id="link" value="(.+?)"', page.text)[1]
    assert [site.stranger().post(url).status_code for url in (first.url, second)] == [401, 303]


def test_the_last_admin_can_be_neither_removed_nor_demoted(site):
    admin, own = site.client(), id_of(site, "Olive")
    for person in site.call("ListPeople").people:
        if person.role == ROLE_ADMIN and person.id != own:
            site.call("RemovePerson", person_id=person.id)
    for page in (
        admin.post(f"/people/{own}/remove"),
        admin.post(f"/people/{own}/role", data={"role": "editor"}),
    ):
        assert (page.status_code, "Olive is the only admin." in page.text) == (409, True)
    with pytest.raises(grpc.RpcError, match="only admin"):
        site.call("RemovePerson", person_id=own)
