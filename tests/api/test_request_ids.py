"""A call that names a request id is done once, whichever gateway gets it."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest

from jurybox.api import golden_parts, suite_parts
from jurybox.errors import ConflictError, InputError, NotFoundError
from jurybox.sync_client import SyncClient
from jurybox_proto import service_pb2 as api
from jurybox_proto.browsing_pb2 import ListRunSummariesRequest
from jurybox_proto.golden_pb2 import GoldenEntry
from jurybox_proto.record_pb2 import Record
from jurybox_proto.review_pb2 import Desk, GiveLabelRequest, ListLabelHistoryRequest, TakeItemRequest
from jurybox_proto.score_pb2 import ScoreRequest
from tests.support.servers import TOKEN


@pytest.fixture
def gateways(replicas):
    with ExitStack() as stack:
        addresses = re.findall(r"JURYBOX_SERVER=(\S+)", replicas.log)
        yield [stack.enter_context(SyncClient(address, TOKEN)) for address in addresses]


def named(request_id, parts):
    parts = list(parts)
    parts[0].request_id = request_id
    return parts


def test_racing_retries_on_two_gateways_start_one_run_and_one_revision(team, gateways):
    parts = named("submit", suite_parts(team.save_suite(), fresh=True))
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda gateway: gateway.submit_run(parts), gateways * 2)
        assert others == [first] * 3
        gateways[0].wait_for_report(first.run.id)
        assert gateways[1].submit_run(parts) == first
        revise = api.ReviseRunRequest(run_id=first.run.id, request_id="revise")
        assert {each.run.revision for each in pool.map(lambda to: to.revise_run(revise), gateways * 2)} == {2}
    listed = gateways[0].list_run_summaries(ListRunSummariesRequest(suite=team.suite["name"])).summaries
    assert [each.run.revision for each in listed] == [2]
    scored = ScoreRequest(run_id=first.run.id, record=Record(input="Hosted?", response="Yes.\0"))
    assert [gateway.score(scored).rubrics[0].votes[0].cached for gateway in gateways] == [False, True]


def test_an_id_cannot_be_used_for_another_request(team, gateways):
    def upload(text):
        return named("reused", golden_parts(team.suite["name"], [GoldenEntry(record=Record(input=text))]))

    assert [gateway.import_golden(upload("One?")).change.added for gateway in gateways] == [1, 1]
    for call in (
        lambda: gateways[1].import_golden(upload("Two?")),
        lambda: gateways[1].revise_run(api.ReviseRunRequest(request_id="reused")),
    ):
        with pytest.raises(InputError) as refusal:
            call()
        assert refusal.value.reason == "REQUEST_ID_REUSED"


def test_a_refusal_or_a_cut_upload_leaves_its_id_free(team, gateways):
    parts = named("free", golden_parts(team.suite["name"], [GoldenEntry(record=Record(input="One?"))]))
    with pytest.raises(NotFoundError):
        gateways[0].revise_run(api.ReviseRunRequest(run_id="nothing", request_id="free"))
    with pytest.raises(InputError, match="`last`"):
        gateways[0].import_golden(parts[:-1])
    assert gateways[1].import_golden(parts).change.added == 1


def test_a_label_that_is_sent_twice_is_given_once(team, gateways):
    del team.suite["calibration"]
    desk = Desk(run_id=gateways[0].run_suite(team.save_suite()).run_id, reviewer="Ana")
    taken = gateways[0].take_item(TakeItemRequest(desk=desk)).assignment
    desk.kind = taken.kind
    label = GiveLabelRequest(desk=desk, name=taken.name, label="pass", request_id="label")
    assert gateways[0].give_label(label) == gateways[1].give_label(label)
    assert len(gateways[0].list_label_history(ListLabelHistoryRequest(name=taken.name)).labels) == 1


def test_a_call_whose_gateway_died_in_the_middle_is_not_done_again(team, replicas, gateways):
    parts = named("died", suite_parts(team.save_suite(), fresh=True))
    gateways[0].wait_for_report(gateways[0].submit_run(parts).run.id)
    with psycopg.connect(replicas.settings["JURYBOX_DATABASE_URL"]) as database:
        database.execute(
            "UPDATE receipts SET response = NULL, due_time = %s WHERE id = 'died'", [time.time()]
        )
    with pytest.raises(ConflictError) as refusal:
        gateways[1].submit_run(parts)
    assert refusal.value.reason == "OUTCOME_UNKNOWN"
