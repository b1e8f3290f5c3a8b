"""A page of the items that meet a filter."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Select, distinct, func, select, tuple_

from jurybox.errors import InputError
from jurybox.suite.settled import judge_models, rubric_named
from jurybox_gateway.browsing.cases import Place, Revised, open_revision
from jurybox_gateway.browsing.filters import Conditions, check_filter, tells_votes
from jurybox_gateway.pages.clipping import shorten
from jurybox_proto.browsing_pb2 import CaseItem, ItemFilter, ListItemsRequest, ListItemsResponse
from jurybox_proto.item_pb2 import Item
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case, Response
from jurybox_runtime.store.rows import among
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.store.tables.aggregator import results
from jurybox_runtime.store.tables.annotation import marks
from jurybox_runtime.store.tables.collector import responses
from jurybox_runtime.store.tables.gateway import cases
from jurybox_runtime.store.tables.judge_runner import votes

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 200
PREVIEW_CHARACTERS = 200
# Texts are stored in blobs that no index reads, so one call searches only so many items.
ITEMS_SEARCHED = 4000
CASES_AT_ONCE = 250
_ACCENTS = re.compile("[\u0300-\u036f]")


def find_items(connection: Connection, project: str, request: ListItemsRequest) -> ListItemsResponse:
    wanted, page = request.filter, ListItemsResponse()
    check_filter(wanted)
    size = min(max(request.page_size, 0) or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    revised = open_revision(connection, project, request.run_id, request.revision)
    query = _in_cell(revised, wanted) if wanted.judge else _in_results(connection, revised, wanted)
    position, rubric = query.selected_columns
    terms = [] if wanted.judge else _folded(wanted.text).split()
    hidden = revised.awaiting if request.blind and tells_votes(wanted) else frozenset()
    if not terms:
        totals = query.with_only_columns(func.count(), func.count(distinct(position)))
        page.total_size, page.total_cases = connection.execute(totals).one()
    if hidden:
        matching = connection.execute(query.where(among(position, {each for each, _ in hidden}))).tuples()
        page.left_out = len(hidden.intersection(matching))
    if request.page_token:
        start = _place(request.page_token)
        query = query.where(position >= start[0], tuple_(position, rubric) > start)
    limit = ITEMS_SEARCHED if terms else size + page.left_out + 1
    read = list(connection.execute(query.order_by(position, rubric).limit(limit)).tuples())
    found = [place for place in read if place not in hidden]
    if terms:
        found = _with_text(connection, revised.key.of_run, found, terms, size + 1)
    last = found[size - 1] if len(found) > size else read[-1] if len(read) == limit else None
    page.next_page_token = f"{last[0]}.{last[1].encode().hex()}" if last else ""
    page.cases_read = max(last[0] + 1, 0) if last else revised.run.cases
    items = revised.items(connection, {each for each, _ in found[:size]})
    page.items.extend(
        CaseItem(item=_preview(items[place]), awaits_label=place in revised.awaiting)
        for place in found[:size]
    )
    return page


def _in_results(connection: Connection, revised: Revised, wanted: ItemFilter) -> Select[Any]:
    planted = select(marks.c.slot).where(revised.key.owns(marks), marks.c.slot >= 0, marks.c.planted)
    has_planted = connection.scalar(planted.limit(1)) is not None
    conditions = Conditions(connection, revised.key, revised.spec.suite, has_planted=has_planted)
    return select(results.c.position, results.c.rubric).where(*conditions.of(wanted))


def _in_cell(revised: Revised, wanted: ItemFilter) -> Select[Any]:
    vote = select(votes.c.label).where(
        revised.key.owns(votes),
        votes.c.slot == marks.c.slot,
        votes.c.rubric == wanted.rubric,
        votes.c.judge == wanted.judge,
    )
    query = select(marks.c.slot, marks.c.rubric).where(
        revised.key.owns(marks),
        marks.c.rubric == wanted.rubric,
        marks.c.truth == wanted.label,
        vote.scalar_subquery() == wanted.vote,
    )
    suite = revised.spec.suite
    if model := judge_models(suite, rubric_named(suite, wanted.rubric)).get(wanted.judge):
        # A judge is not tested on labels that it suggested.
        query = query.where(~("\n" + marks.c.suggested_by + "\n").contains(f"\n{model}\n", autoescape=True))
    return query if suite.pool_locales else query.where(marks.c.locale == wanted.locale)


def _place(token: str) -> Place:
    position, _, rubric = token.partition(".")
    try:
        place = int(position), bytes.fromhex(rubric).decode()
        if abs(place[0]) < 2**31 and "\0" not in place[1]:
            return place
    except ValueError:
        pass
    raise InputError("The page token is not one that this list gave. Start again from the first page.")


def _with_text(
    connection: Connection, run: RunKey, places: Sequence[Place], terms: list[str], enough: int
) -> list[Place]:
    positions = list(dict.fromkeys(position for position, _ in places))
    matching: set[int] = set()
    for start in range(0, len(positions), CASES_AT_ONCE):
        some = positions[start : start + CASES_AT_ONCE]
        asked, answered = (
            select(table.c.position, table.c.body).where(run.owns(table), among(table.c.position, some))
            for table in (cases, responses)
        )
        answers = {
            position: Response.FromString(body).text for position, body in connection.execute(answered)
        }
        for position, body in connection.execute(asked):
            record = Case.FromString(body).record
            text = _folded(f"{record.id}\n{record.input}\n{answers.get(position, '')}")
            if all(term in text for term in terms):
                matching.add(position)
        if len(matching) >= enough:
            break
    return [place for place in places if place[0] in matching]


def _folded(text: str) -> str:
    """So that "αδεια" finds "Άδεια"."""
    return text.lower() if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text).casefold())


def _preview(item: Item) -> Item:
    record = item.record
    texts = {name: shorten(getattr(record, name), PREVIEW_CHARACTERS) for name in ("id", "input", "response")}
    record.CopyFrom(Record(locale=record.locale, **texts))
    if item.HasField("failure"):
        item.failure.ClearField("raw_reply")
    for vote in item.votes:
        for name in ("reason", "raw_reply", "claims", "failure"):
            vote.ClearField(name)
    return item
