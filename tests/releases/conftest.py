import pytest

from tests.releases.versions import prepare


@pytest.fixture
def team(team):
    return prepare(team)
