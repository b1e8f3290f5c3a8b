import pytest

from tests.deployment.chart import PRODUCTION, render


@pytest.fixture(scope="session")
def trial():
    return render()


@pytest.fixture(scope="session")
def production():
    return render({}, "--values", PRODUCTION)
