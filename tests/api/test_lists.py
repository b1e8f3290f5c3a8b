"""Page tokens and etags."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest

from jurybox.api import golden_parts
from jurybox.errors import ConflictError, InputError
from jurybox.methods import METHODS
from jurybox_gateway.access.rules import RULES
from jurybox_gateway.conventions.page_tokens import all_pages
from jurybox_proto import people_pb2 as people
from jurybox_proto import projects_pb2 as projects
from jurybox_proto import service_pb2 as api
from jurybox_proto.browsing_pb2 import ListRevisionsRequest
from jurybox_proto.golden_pb2 import APPROVAL_REJECTED, GoldenEntry
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.suites_pb2 import GoldenQuery, ListGoldenRequest, ListSuitesRequest, SaveSuiteRequest


def pages(call, request):
    while True:
        yield (page := call(request))
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token


@pytest.fixture
def golden(team, client):
    entries = [GoldenEntry(record=Record(id=str(n), input=f"Question {n}?")) for n in range(5)]
    client.import_golden(golden_parts(team.suite["name"], entries))
    return team.suite["name"]


def test_pages_give_each_entry_once_while_the_list_changes(client, golden):
    seen = []
    for page in pages(
        client.list_golden, ListGoldenRequest(query=GoldenQuery(suite=golden, approval=2), page_size=2)
    ):
        seen += (names := [entry.record.id for entry in page.entries])
        client.approve_golden(api.ApproveGoldenRequest(suite=golden, names=names, approval=APPROVAL_REJECTED))
    assert seen == list("01234")


def test_a_token_is_refused_under_another_filter(client, golden):
    token = client.list_golden(
        ListGoldenRequest(query=GoldenQuery(suite=golden), page_size=2)
    ).next_page_token
    with pytest.raises(InputError) as refusal:
        client.list_golden(ListGoldenRequest(query=GoldenQuery(suite=golden, search="1"), page_token=token))
    assert refusal.value.reason == "INVALID_PAGE_TOKEN"


def test_suites_and_revisions_come_in_pages(team, client):
    for name in "paged 1", "paged 2", "paged 3":
        client.save_suite(SaveSuiteRequest(suite=Suite(name=name)))
    paged = [list(page.suites) for page in pages(client.list_suites, ListSuitesRequest(page_size=1))]
    assert paged == [[kept] for kept in client.list_suites(ListSuitesRequest()).suites]
    run = client.run_suite(team.save_suite()).run_id
    client.revise_run(api.ReviseRunRequest(run_id=run))
    revisions = pages(client.list_revisions, ListRevisionsRequest(run_id=run, page_size=1))
    assert [[each.revision for each in page.revisions] for page in revisions] == [[2], [1]]


def test_people_tokens_and_projects_come_in_pages(client):
    for name in "paged-1", "paged-2":
        client.invite_person(people.InvitePersonRequest(name=name, role=people.ROLE_VIEWER))
        client.create_token(projects.CreateTokenRequest(name=name, role=people.ROLE_VIEWER))
        client.create_project(projects.CreateProjectRequest(project=name))
    for call, request, field in [
        (client.list_people, people.ListPeopleRequest, "people"),
        (client.list_tokens, projects.ListTokensRequest, "tokens"),
        (client.list_projects, projects.ListProjectsRequest, "projects"),
    ]:
        whole = list(getattr(call(request()), field))
        assert [list(getattr(page, field)) for page in pages(call, request(page_size=1))] == [
            [each] for each in whole
        ]
        gathered = asyncio.run(all_pages(partial(asyncio.to_thread, call), request(page_size=1)))
        assert list(getattr(gathered, field)) == whole


def test_every_call_that_changes_nothing_is_marked_safe_to_repeat():
    reads = [each for each in METHODS.values() if not (RULES[each.name].changes or each.uploads)]
    # `buf breaking` counts marking these two as a break.
    assert {each.name for each in reads if not each.idempotent} <= {"GetLink", "GetSession"}


def test_an_edit_of_what_has_changed_since_it_was_read_is_refused(client, golden):
    kept = client.save_suite(SaveSuiteRequest(suite=Suite(name=golden))).kept
    edit = SaveSuiteRequest(id=kept.id, etag=kept.etag, suite=Suite(name=golden, sample_size=20))
    decision = api.ApproveGoldenRequest(suite=golden, names=["1"], approval=APPROVAL_REJECTED, version=1)
    for call, request in (client.save_suite, edit), (client.approve_golden, decision):
        call(request)
        with pytest.raises(ConflictError):
            call(request)


@pytest.mark.parametrize("call", ["approve", "import"])
def test_of_several_edits_of_one_version_at_once_only_one_is_made(client, golden, call):
    def edit(number):
        with suppress(ConflictError):
            if call == "approve":
                decision = {"names": [str(number)], "approval": APPROVAL_REJECTED}
                return client.approve_golden(api.ApproveGoldenRequest(suite=golden, version=1, **decision))
            entries = [GoldenEntry(record=Record(id=str(number), input="Changed?"))]
            part = api.ImportGoldenRequest(suite=golden, version=1, entries=entries, last=True)
            return client.import_golden([part])

    with ThreadPoolExecutor(5) as pool:
        assert [made.change.version for made in pool.map(edit, range(5)) if made] == [2]


def test_every_list_that_grows_with_use_has_page_tokens():
    whole = {
        each.name
        for each in METHODS.values()
        if each.name.startswith("List") and not each.takes("page_token")
    }
    assert whole <= {"ListPresets", "ListCredentials"}
