from contextlib import closing

import pytest

from tests.hosted.conftest import hosted  # noqa: F401
from tests.observability.observers import Receiver


@pytest.fixture
def receiver():
    with closing(Receiver()) as server:
        yield server
