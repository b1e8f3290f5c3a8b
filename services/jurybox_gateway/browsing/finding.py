"""A page of the items that meet a filter."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Select, case, distinct, false, func, or_, select, true, tuple_

from jurybox.records.conversations import opening
from jurybox.suite.settled import judge_models, rubric_named
from jurybox_core.tuned import tuned_key
from jurybox_gateway.browsing.cases import Place, Revised, open_revision
from jurybox_gateway.browsing.filters import Conditions, check_filter, tells_votes
from jurybox_gateway.browsing.searching import folded, with_text
from jurybox_gateway.conventions.page_tokens import wrong_token
from jurybox_gateway.pages.clipping import shorten
from jurybox_proto.browsing_pb2 import CaseItem, ItemFilter, ListItemsRequest, ListItemsResponse
from jurybox_proto.item_pb2 import Item
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.store.rows import among
from jurybox_runtime.store.tables.aggregator import results
from jurybox_runtime.store.tables.annotation import marks
from jurybox_runtime.store.tables.judge_runner import votes

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 200
PREVIEW_CHARACTERS = 200
# Texts are stored in blobs that no index reads, so one call searches only so many items.
ITEMS_SEARCHED = 4000
_PREVIEWED = ("id", "locale", "input", "response", "response_a", "response_b")


def find_items(connection: Connection, project: str, request: ListItemsRequest) -> ListItemsResponse:
    wanted, page = request.filter, ListItemsResponse()
    check_filter(wanted)
    size = min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    revised = open_revision(connection, project, request.run_id, request.revision)
    query = (_in_cell if wanted.judge else _in_results)(connection, revised, wanted)
    terms = [] if wanted.judge else folded(wanted.text).split()
    hidden = revised.awaiting if request.blind and tells_votes(wanted) else frozenset()
    if wanted.case:  # under its other rubrics, the case would give them away too
        hidden = frozenset(
            (position, each.name) for position, _ in hidden for each in revised.spec.suite.rubrics
        )
    limit = ITEMS_SEARCHED if terms else size + 1
    rows: Sequence[Any] = connection.execute(_counted_page(query, hidden, request.page_token, limit)).all()
    total, total_cases, page.left_out = rows[0][:3]
    found = read = [(position, rubric) for *_, position, rubric in rows if rubric is not None]
    if terms:
        found = with_text(connection, revised.key.of_run, read, terms, size + 1)
    else:
        page.total_size, page.total_cases = total, total_cases
    last = found[size - 1] if len(found) > size else read[-1] if len(read) == limit else None
    page.next_page_token = f"{last[0]}.{last[1].encode().hex()}" if last else ""
    page.cases_read = max(last[0] + 1, 0) if last else revised.run.cases
    items = revised.items(connection, {each for each, _ in found[:size]})
    page.items.extend(
        CaseItem(item=_preview(items[place]), awaits_label=place in revised.awaiting)
        for place in found[:size]
    )
    return page


def _counted_page(query: Select[Any], hidden: Collection[Place], token: str, limit: int) -> Select[Any]:
    """Each row has the totals and one place. In one statement, a costly filter is worked out only once."""
    matching = query.cte("matching")
    position, rubric = matching.c
    is_hidden = or_(
        false(),
        *(
            (rubric == name) & among(position, [each for each, under in hidden if under == name])
            for name in {name for _, name in hidden}
        ),
    )
    totals = select(func.count(), func.count(distinct(position)), func.count(case((is_hidden, 1))))
    places = select(position, rubric).where(~is_hidden).order_by(position, rubric).limit(limit)
    page = (places.where(tuple_(position, rubric) > _place(token)) if token else places).subquery()
    counts = totals.select_from(matching).subquery()
    return select(counts, page).select_from(counts.outerjoin(page, true())).order_by(*page.c)


def _in_results(connection: Connection, revised: Revised, wanted: ItemFilter) -> Select[Any]:
    planted = select(marks.c.slot).where(revised.key.owns(marks), marks.c.slot >= 0, marks.c.planted)
    has_planted = connection.scalar(planted.limit(1)) is not None
    conditions = Conditions(connection, revised.key, revised.spec.suite, has_planted=has_planted)
    return select(results.c.position, results.c.rubric).where(*conditions.of(wanted))


def _in_cell(connection: Connection, revised: Revised, wanted: ItemFilter) -> Select[Any]:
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
        if tuned_on := set(suite.judges[wanted.judge].tuned_on):  # nor on those that it was tuned on
            items = connection.execute(query.with_only_columns(marks.c.slot, marks.c.item))
            query = query.where(
                ~among(marks.c.slot, [at for at, item in items if tuned_key(item) in tuned_on])
            )
    return query if suite.pool_locales else query.where(marks.c.locale == wanted.locale)


def _place(token: str) -> Place:
    position, _, rubric = token.partition(".")
    try:
        place = int(position), bytes.fromhex(rubric).decode()
        if abs(place[0]) < 2**31 and "\0" not in place[1]:
            return place
    except ValueError:
        pass
    raise wrong_token()


def _preview(item: Item) -> Item:
    record = item.record
    if record.all_turns:  # its last words, such as "Yes, please", would say little in a list
        record.input = opening(record)
    texts: dict[str, Any] = {
        field.name: shorten(text, PREVIEW_CHARACTERS)
        for field, text in record.ListFields()
        if field.name in _PREVIEWED
    }
    record.CopyFrom(Record(**texts))
    if item.HasField("failure"):
        item.failure.ClearField("raw_reply")
    for vote in item.votes:
        for name in ("reason", "raw_reply", "claims", "failure", "orders"):
            vote.ClearField(name)
    return item
