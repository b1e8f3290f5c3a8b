"""people, tokens, delete and audit-log: the commands of a project's admins."""

from datetime import UTC, datetime

from google.protobuf.timestamp_pb2 import Timestamp

from jurybox.api import Api
from jurybox.errors import InputError, suggestion
from jurybox.phrases import counted
from jurybox_cli.connection import connect
from jurybox_cli.process import Exit
from jurybox_cli.terminal import console, say, show_table
from jurybox_gateway.conventions.page_tokens import all_pages
from jurybox_gateway.people import names, roles
from jurybox_gateway.projects.deleting import account_of
from jurybox_gateway.runs import MAX_PAGE_SIZE
from jurybox_proto import people_pb2 as people
from jurybox_proto import projects_pb2 as api
from jurybox_runtime.settings import Settings


async def list_people(settings: Settings) -> Exit:
    async with connect(settings) as calls:
        everyone = (await all_pages(calls.list_people, people.ListPeopleRequest())).people
    rows = [
        [each.name or "The owner", roles.NAMES[each.role], _moment(each.sign_in_time)] for each in everyone
    ]
    return _show(["Name", "Role", "Signed in"], rows, "Nobody is in this project yet.")


async def invite(settings: Settings, name: str, role: str) -> Exit:
    async with connect(settings) as calls:
        link = (
            await calls.invite_person(people.InvitePersonRequest(name=name, role=roles.BY_NAME[role]))
        ).link
    say(
        f"Send this link to {link.person.name}. It works once, until {_moment(link.expire_time)}:\n{link.url}"
    )
    return Exit.DONE


async def change_role(settings: Settings, name: str, role: str) -> Exit:
    async with connect(settings) as calls:
        person = await _named(calls, name)
        await calls.change_role(people.ChangeRoleRequest(person_id=person.id, role=roles.BY_NAME[role]))
    say(f"{person.name} now has the role {role}.")
    return Exit.DONE


async def remove_person(settings: Settings, name: str) -> Exit:
    async with connect(settings) as calls:
        person = await _named(calls, name)
        await calls.remove_person(people.RemovePersonRequest(person_id=person.id))
    say(f"{person.name} was removed. Their labels stay.")
    return Exit.DONE


async def list_tokens(settings: Settings) -> Exit:
    async with connect(settings) as calls:
        tokens = (await all_pages(calls.list_tokens, api.ListTokensRequest())).tokens
    rows = [[token.id, token.name, roles.NAMES[token.role], _moment(token.expire_time)] for token in tokens]
    return _show(["Id", "Name", "Role", "Expires"], rows, "This project has no tokens.")


async def create_token(settings: Settings, name: str, role: str, days: int) -> Exit:
    async with connect(settings) as calls:
        made = await calls.create_token(
            api.CreateTokenRequest(name=name, role=roles.BY_NAME[role], days=days)
        )
    # Standard output holds the token alone, for a script to take.
    console(errors=True).print(
        f"It works until {_moment(made.token.expire_time)}, and cannot be shown again."
    )
    say(made.secret)
    return Exit.DONE


async def revoke_token(settings: Settings, token_id: str) -> Exit:
    async with connect(settings) as calls:
        token = (await calls.revoke_token(api.RevokeTokenRequest(token_id=token_id))).token
    say(f"The token {token.name} no longer works.")
    return Exit.DONE


async def delete_runs(settings: Settings, run_id: str, before: datetime | None, yes: bool) -> Exit:
    if bool(run_id) == bool(before):
        raise InputError("Name a run, or give --before a date, but not both.")
    request = api.DeleteRunsRequest(run_id=run_id, validate_only=not yes)
    if before:
        request.before_time.FromDatetime(before.replace(tzinfo=UTC))
    async with connect(settings) as calls:
        response = await calls.delete_runs(request)
    if response.deleted and not yes:
        raise InputError(f"This deletes {counted(response.deleted, 'run')} for good. Add --yes to go ahead.")
    say(account_of(response))
    return Exit.DONE


async def show_audit_log(settings: Settings, limit: int, operators: bool) -> Exit:
    request, rows = api.ListAuditEventsRequest(operators=operators), list[list[str]]()
    async with connect(settings) as calls:
        while len(rows) < limit and (request.page_token or not request.page_size):
            request.page_size = min(limit - len(rows), MAX_PAGE_SIZE)
            page = await calls.list_audit_events(request)
            request.page_token = page.next_page_token
            for event in page.events:
                details = ", ".join(map(" ".join, sorted(event.details.items())))
                rows.append([_moment(event.time), event.actor.name, event.action, event.outcome, details])
    return _show(["When", "Who", "What", "Outcome", "Details"], rows, "Nothing has been recorded yet.")


async def _named(calls: Api, name: str) -> people.Person:
    everyone = (await all_pages(calls.list_people, people.ListPeopleRequest())).people
    for person in everyone:
        if names.folded(person.name) == names.folded(name):
            return person
    raise InputError(f"Nobody here is called {name!r}. {suggestion(name, (each.name for each in everyone))}")


def _moment(time: Timestamp) -> str:
    return f"{time.ToDatetime(UTC):%Y-%m-%d %H:%M} UTC" if time.seconds else "never"


def _show(headings: list[str], rows: list[list[str]], nothing: str) -> Exit:
    if rows:
        show_table(headings, rows)
    else:
        say(nothing)
    return Exit.DONE
