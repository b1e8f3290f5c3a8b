"""The API calls about people and how they sign in."""

from jurybox_gateway.conventions.page_tokens import cut_to_page
from jurybox_gateway.people import roster, signing_in
from jurybox_gateway.projects.handlers import AdministrationHandlers
from jurybox_proto import people_pb2 as api


class PeopleHandlers(AdministrationHandlers):
    async def list_people(self, request: api.ListPeopleRequest) -> api.ListPeopleResponse:
        listed = api.ListPeopleResponse(people=await self._database.read(roster.members, self._project))
        cut_to_page(request, listed, listed.people, [person.id for person in listed.people])
        return listed

    async def invite_person(self, request: api.InvitePersonRequest) -> api.InvitePersonResponse:
        link = await self._database.write(signing_in.invite, self._project, request.name, request.role)
        return api.InvitePersonResponse(link=self._addressed(link))

    async def renew_link(self, request: api.RenewLinkRequest) -> api.RenewLinkResponse:
        link = await self._database.write(signing_in.renew_link, self._project, request.person_id)
        return api.RenewLinkResponse(link=self._addressed(link))

    async def create_link(self, request: api.CreateLinkRequest) -> api.CreateLinkResponse:
        link = await self._database.write(signing_in.create_link, self._project, request.name)
        return api.CreateLinkResponse(link=self._addressed(link))

    async def change_role(self, request: api.ChangeRoleRequest) -> api.ChangeRoleResponse:
        person = await self._database.write(
            roster.change_role, self._project, request.person_id, request.role
        )
        return api.ChangeRoleResponse(person=person)

    async def remove_person(self, request: api.RemovePersonRequest) -> api.RemovePersonResponse:
        person = await self._database.write(roster.remove, self._project, request.person_id)
        return api.RemovePersonResponse(person=person)

    async def get_link(self, request: api.GetLinkRequest) -> api.GetLinkResponse:
        person = await self._database.read(signing_in.link_holder, self._project, request.secret)
        return api.GetLinkResponse(person=person)

    async def sign_in(self, request: api.SignInRequest) -> api.SignInResponse:
        return await self._database.write(signing_in.sign_in, self._project, request.secret, request.name)

    async def get_session(self, request: api.GetSessionRequest) -> api.GetSessionResponse:
        person = await self._database.read(signing_in.session_holder, self._project, request.session)
        return api.GetSessionResponse(person=person)

    async def sign_out(self, request: api.SignOutRequest) -> api.SignOutResponse:
        await self._database.write(signing_in.sign_out, request.session)
        return api.SignOutResponse()

    def _addressed(self, link: api.SignInLink) -> api.SignInLink:
        return signing_in.addressed(link, self.pages_url)
