from contextlib import closing

import pytest

from tests.support.servers import Installation


@pytest.fixture
def hosted(tmp_path, nats, postgres):
    """Settings for real NATS and PostgreSQL. The test starts the processes."""
    settings = {
        "JURYBOX_NATS_URL": nats.url,
        "JURYBOX_DATABASE_URL": postgres.new_database(),
        "JURYBOX_ALLOWED_HOSTS": "127.0.0.1",
    }
    with closing(Installation(tmp_path, **settings)) as installation:
        yield installation
