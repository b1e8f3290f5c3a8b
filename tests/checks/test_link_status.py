import asyncio
import socket
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED as FAILED
from jurybox_proto.check_pb2 import CHECK_STATUS_NOT_APPLICABLE as NOT_APPLICABLE
from jurybox_proto.check_pb2 import CHECK_STATUS_PASSED as PASSED
from jurybox_proto.check_pb2 import CHECK_STATUS_UNSCORED as UNSCORED
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks import Checks


@pytest.fixture
async def sites():
    """Two loopback servers, of which the check lists one. A path is the status to answer with."""
    requests = []

    async def answer(request):
        requests.append(str(request.url))
        if request.path == "/slow":
            await asyncio.Event().wait()
        return web.Response(
            status=int(request.path[1:]), headers={"Location": request.query.get("to", request.path)}
        )

    async with (
        RawTestServer(answer) as listed,
        RawTestServer(answer) as other,
        aiohttp.ClientSession() as session,
    ):

        def checker(host=f"127.0.0.1:{listed.port}", **settings):
            checks = Checks([Check(kind="link_status", hosts=[host], **settings)], lambda: session)

            async def run(response):
                return (await checks.run(Record(response=response)))[0]

            return run

        yield SimpleNamespace(
            listed=f"http://127.0.0.1:{listed.port}",
            other=f"http://127.0.0.1:{other.port}",
            requests=requests,
            checker=checker,
        )


@pytest.mark.parametrize(
    ("path", "settings", "status"),
    [
        ("/200", {}, PASSED),
        ("/204", {}, PASSED),
        ("/204", {"status": 200}, FAILED),
        ("/404", {}, FAILED),
        ("/500", {}, FAILED),
        ("/302?to=/200", {}, PASSED),
        ("/302?to=/404", {}, FAILED),
        ("/301?to=/404", {"status": 301}, PASSED),
        ("/302", {}, FAILED),
        ("/429", {}, UNSCORED),
        ("/slow", {"timeout_seconds": 0.05}, UNSCORED),
        ("/302?to=file:///x", {}, UNSCORED),
    ],
)
async def test_the_last_status_decides_and_no_answer_is_no_verdict(sites, path, settings, status):
    assert (await sites.checker(**settings)(f"See {sites.listed}{path}.")).status == status


async def test_a_broken_link_fails_whatever_became_of_the_others(sites):
    result = await sites.checker()(f"{sites.listed}/429 {sites.listed}/404")
    assert (result.status, result.reason) == (FAILED, f"the link {sites.listed}/404 returned 404")


async def test_a_refused_connection_is_unscored(sites):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert (await sites.checker(host)(f"http://{host}/")).status == UNSCORED


async def test_an_unlisted_host_is_never_contacted(sites):
    check = sites.checker()
    assert (await check(f"{sites.other}/200")).status == NOT_APPLICABLE
    assert (await check(f"{sites.listed}@{sites.other.removeprefix('http://')}/200")).status == NOT_APPLICABLE
    assert (await check(f"{sites.listed}/302?to={sites.other}/200")).status == UNSCORED
    assert [url.startswith(f"{sites.listed}/") for url in sites.requests] == [True]


async def test_each_url_is_fetched_once_for_a_run(sites):
    check = sites.checker()
    await asyncio.gather(*(check(f"{sites.listed}/200#{part}") for part in range(20)))
    await check(f"{sites.listed}/302?to=/200")
    assert len(sites.requests) == 2


async def test_a_response_cannot_cause_a_flood_of_requests(sites):
    result = await sites.checker()(" ".join(f"{sites.listed}/200?{number}" for number in range(200)))
    assert (result.status, len(sites.requests)) == (UNSCORED, 50)
