"""The page on which an admin invites people, changes their roles and removes them."""

from typing import Any

from fastapi import APIRouter, Response

from jurybox.errors import InputError
from jurybox_gateway.conventions.page_tokens import all_pages
from jurybox_gateway.people import roles
from jurybox_gateway.web.errors import status_of
from jurybox_gateway.web.site import site_of
from jurybox_gateway.web.visit import AsAdmin, Visit
from jurybox_proto import people_pb2 as api

router = APIRouter(prefix="/people")


@router.get("")
async def people(visit: AsAdmin) -> Response:
    return await _page(visit)


@router.post("")
async def invite(visit: AsAdmin) -> Response:
    name, role = str((await visit.form()).get("name", "")), await _chosen_role(visit)
    try:
        invited = await visit.api.invite_person(api.InvitePersonRequest(name=name, role=role))
    except InputError as error:
        return await _page(visit, status_of(error), name=name, role=role, name_error=str(error))
    # Only a hash of the link is kept, so no later page could show it.
    return await _page(visit, link=invited.link)


@router.post("/{person_id}/link")
async def renew_link(visit: AsAdmin, person_id: str) -> Response:
    renewed = await visit.api.renew_link(api.RenewLinkRequest(person_id=person_id))
    return await _page(visit, link=renewed.link)


@router.post("/{person_id}/role")
async def change_role(visit: AsAdmin, person_id: str) -> Response:
    change = api.ChangeRoleRequest(person_id=person_id, role=await _chosen_role(visit))
    try:
        person = (await visit.api.change_role(change)).person
    except InputError as error:
        return await _page(visit, status_of(error), error=str(error))
    stays = person.id != visit.person.id or roles.may(person, "admin")
    notice = f"{person.name or 'The owner'} now has the role {roles.NAMES[person.role]}."
    return visit.redirect("/people" if stays else "/", notice)


@router.post("/{person_id}/remove")
async def remove(visit: AsAdmin, person_id: str) -> Response:
    try:
        person = (await visit.api.remove_person(api.RemovePersonRequest(person_id=person_id))).person
    except InputError as error:
        return await _page(visit, status_of(error), error=str(error))
    if person.id == visit.person.id:
        return visit.redirect("/sign-in")
    return visit.redirect("/people", f"{person.name or 'The owner'} was removed. Their labels stay.")


async def _chosen_role(visit: Visit) -> api.Role.ValueType:
    return roles.BY_NAME.get(str((await visit.form()).get("role")), api.ROLE_UNSPECIFIED)


async def _page(visit: Visit, status: int = 200, **shown: Any) -> Response:
    everyone = (await all_pages(visit.api.list_people, api.ListPeopleRequest())).people
    blank = {"link": None, "error": "", "name": "", "role": api.ROLE_REVIEWER, "name_error": ""}
    shown["has_provider"] = bool(site_of(visit.request).provider)
    return visit.page("people.html", status, people=everyone, role_names=roles.NAMES, **blank | shown)
