"""Searching the text of a run's cases and responses."""

import re
import unicodedata
from collections.abc import Sequence

from sqlalchemy import Connection, select

from jurybox.batches import in_pages
from jurybox_gateway.browsing.cases import Place
from jurybox_proto.stored_pb2 import Case, Response
from jurybox_runtime.store.rows import among
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.store.tables.collector import responses
from jurybox_runtime.store.tables.gateway import cases

CASES_AT_ONCE = 250
_ACCENTS = re.compile("[\u0300-\u036f]")


def with_text(
    connection: Connection, run: RunKey, places: Sequence[Place], terms: list[str], enough: int
) -> list[Place]:
    positions = list(dict.fromkeys(position for position, _ in places))
    matching: set[int] = set()
    for some in in_pages(positions, CASES_AT_ONCE):
        asked, answered = (
            select(table.c.position, table.c.body).where(run.owns(table), among(table.c.position, some))
            for table in (cases, responses)
        )
        answers = {position: Response.FromString(body) for position, body in connection.execute(answered)}
        for position, body in connection.execute(asked):
            record, answer = Case.FromString(body).record, answers.get(position, Response())
            played = (turn.content for turn in answer.played)
            text = folded("\n".join([record.id, record.input, *played, answer.text, answer.rival]))
            if all(term in text for term in terms):
                matching.add(position)
        if len(matching) >= enough:
            break
    return [place for place in places if place[0] in matching]


def folded(text: str) -> str:
    """So that "αδεια" finds "Άδεια"."""
    return text.lower() if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text).casefold())
