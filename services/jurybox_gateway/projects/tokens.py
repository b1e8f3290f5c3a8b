"""API tokens. Each is a random secret, of which the database holds only a hash."""

import secrets
import time
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from jurybox.errors import InputError, NotFoundError, UnauthenticatedError
from jurybox_core.digest import digest
from jurybox_gateway.people import names, roles
from jurybox_proto.people_pb2 import Person
from jurybox_proto.projects_pb2 import CreateTokenRequest, CreateTokenResponse, Token
from jurybox_runtime.store.tables.projects import tokens

DEFAULT_DAYS = 90
MAX_DAYS = 366
# By which a scanner can find one that has leaked.
PREFIX = "jurybox_"


def create(connection: Connection, project: str, request: CreateTokenRequest) -> CreateTokenResponse:
    if not 0 <= request.days <= MAX_DAYS:
        raise InputError(f"A token lasts from 1 to {MAX_DAYS} days.")
    secret, now = PREFIX + secrets.token_urlsafe(32), time.time()
    added = insert(tokens).values(
        project=project,
        id=secrets.token_hex(8),
        digest=digest(secret),
        name=names.checked(request.name),
        role=roles.checked(request.role),
        create_time=now,
        expire_time=now + (request.days or DEFAULT_DAYS) * 86400,
    )
    return CreateTokenResponse(
        token=_message(connection.execute(added.returning(tokens)).one()), secret=secret
    )


def listed(connection: Connection, project: str) -> list[Token]:
    query = select(tokens).where(tokens.c.project == project).order_by(tokens.c.create_time.desc())
    return [_message(row) for row in connection.execute(query)]


def revoke(connection: Connection, project: str, token_id: str) -> Token:
    gone = delete(tokens).where(tokens.c.project == project, tokens.c.id == token_id).returning(tokens)
    if token_id.isprintable() and (row := connection.execute(gone).first()):
        return _message(row)
    raise NotFoundError("There is no such token. It may have been revoked.")


def holder(connection: Connection, secret: str) -> tuple[str, Person]:
    """The token's project, and who it counts as there."""
    row = connection.execute(select(tokens).where(tokens.c.digest == digest(secret))).first()
    if row is None:
        raise UnauthenticatedError("The server refused the token. Set JURYBOX_TOKEN to one that it knows.")
    if row.expire_time <= time.time():
        raise UnauthenticatedError("The token has expired. An admin of its project can make another.")
    return row.project, Person(id=row.id, name=f"{row.name} {names.TOKEN_MARK}", role=row.role)


def _message(row: Any) -> Token:
    token = Token(id=row.id, name=row.name, role=row.role)
    token.create_time.FromSeconds(int(row.create_time))
    token.expire_time.FromSeconds(int(row.expire_time))
    return token
