"""Sessions of the pages, each of which can reach several projects."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, select

from jurybox.errors import ForbiddenError, UnauthenticatedError
from jurybox_gateway.access.audit import Event
from jurybox_gateway.access.caller import Caller
from jurybox_gateway.access.gatekeeper import Gatekeeper
from jurybox_gateway.people import names, provided, signing_in
from jurybox_gateway.projects import directory
from jurybox_proto.people_pb2 import ROLE_ADMIN, Person
from jurybox_runtime.store.tables.gateway import runs
from jurybox_runtime.store.tables.projects import DEFAULT_PROJECT, INSTALLATION
from jurybox_runtime.store.tables.suites import suites


@dataclass(frozen=True)
class Started:
    secret: str
    life: timedelta
    project: str


class Sessions:
    def __init__(self, gatekeeper: Gatekeeper) -> None:
        self._database = gatekeeper.runtime.database

    async def reach(self, secret: str) -> dict[str, Caller]:
        """Who the session is in each of its projects, the default first."""
        return await self._database.read(_reach, secret)

    async def home_of(self, thing: str, projects: list[str]) -> str:
        """Which of these projects has the run or suite of that id, if any."""
        return await self._database.read(_home_of, thing, projects)

    async def link_holder(self, secret: str) -> tuple[str, Person]:
        return await self._database.read(signing_in.find_link, secret)

    async def start_by_link(self, secret: str, chosen_name: str, earlier: str) -> Started:
        def start(connection: Connection) -> Started:
            project, _ = signing_in.find_link(connection, secret)
            started = signing_in.sign_in(connection, project, secret, chosen_name, earlier)
            _note(connection, {project: started.person}, "SignIn")
            return Started(started.session, signing_in.SESSION_LIFE, project)

        await self.link_holder(secret)  # a stranger's guess takes no turn at writing
        return await self._database.write(start)

    async def start_by_provider(self, identity: provided.Identity, earlier: str) -> Started:
        def start(connection: Connection) -> tuple[str, dict[str, Person]]:
            seats = provided.settle(connection, identity, directory.names(connection))
            signing_in.sign_out(connection, earlier)
            _note(connection, seats, "SignIn")
            if not seats:
                stranger = Person(id=identity.key[:16], name=names.tidied(identity.name))
                Event(INSTALLATION, stranger, "SignIn").store(connection, "refused")
            return signing_in.start_session(connection, seats, signing_in.SHORT_SESSION_LIFE), seats

        secret, seats = await self._database.write(start)
        if not seats:  # only now, so that the loss of their roles is committed
            raise ForbiddenError("None of your groups has a role in Jurybox. Ask whoever runs it for one.")
        return Started(secret, signing_in.SHORT_SESSION_LIFE, "")

    async def end(self, secret: str) -> None:
        await self._database.write(
            lambda connection: _note(connection, signing_in.sign_out(connection, secret), "SignOut")
        )


def _note(connection: Connection, seats: dict[str, Person], action: str) -> None:
    for project, person in seats.items():
        Event(project, person, action).store(connection, "done")


def _reach(connection: Connection, secret: str) -> dict[str, Caller]:
    seats = signing_in.seats_of(connection, secret)
    if operator := seats.pop(INSTALLATION, None):
        # Marked, since a project may have a member of the same name.
        guest = Person(id=operator.id, name=f"{operator.name} {names.OPERATOR_MARK}")
        seats = {project: seats.get(project, guest) for project in directory.names(connection)}
        for person in seats.values():
            person.role = ROLE_ADMIN
    if not seats:
        raise UnauthenticatedError(signing_in.ENDED)
    in_order = sorted(seats, key=lambda project: (project != DEFAULT_PROJECT, project))
    return {project: Caller(seats[project], operator is not None) for project in in_order}


def _home_of(connection: Connection, thing: str, projects: list[str]) -> str:
    holders = [
        select(column.table.c.project).where(column.table.c.project.in_(projects), column == thing)
        for column in (runs.c.run, suites.c.id)
    ]
    return connection.scalar(holders[0].union(holders[1])) or ""
