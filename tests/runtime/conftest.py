import pytest

from jurybox_runtime.bus.in_process import InProcessBus
from jurybox_runtime.bus.jetstream import JetStreamBus
from jurybox_runtime.settings import Settings
from jurybox_runtime.store.database import Database, database_url


@pytest.fixture(params=["in-process", "jetstream"])
def nats_url(request):
    return request.getfixturevalue("nats").url if request.param == "jetstream" else None


@pytest.fixture
async def bus(nats_url):
    bus = await JetStreamBus.connect(nats_url, "test", ack_seconds=1) if nats_url else InProcessBus()
    yield bus
    await bus.close()


@pytest.fixture
def database(database_setting, tmp_path):
    database = Database(database_url(Settings(home=tmp_path, database_url=database_setting)))
    yield database
    database.close()
