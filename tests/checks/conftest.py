import pytest
from google.protobuf.json_format import ParseDict

from jurybox.suite.checks import check_mistakes
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks import Checks


@pytest.fixture
def outcome():
    """Runs one check, given as a suite would write it, on a response."""

    async def run(settings, response, **record):
        check = ParseDict(settings, Check())
        assert not list(check_mistakes(check))
        checks = Checks([check], session=lambda: pytest.fail("This check has no business on the network."))
        [result] = await checks.run(Record(response=response, **{"locale": "en", **record}))
        return result

    return run
