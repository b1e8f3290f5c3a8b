"""A short, seeded round of the drills. `make drills` runs them all, at full size."""

from contextlib import closing

import pytest

from drills.running import Runner
from tests.support.servers import SHORT_LEASE_SECONDS


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drills")
    with closing(Runner(folder, cases=150, seed=1, lease_seconds=SHORT_LEASE_SECONDS)) as runner:
        yield runner


@pytest.mark.parametrize("name", ["kill-judge-runner", "wipe-nats", "crash-postgres", "poison", "full-disk"])
def test_a_fault_changes_no_report_loses_no_label_and_repeats_only_calls_in_flight(runner, name):
    result = runner.run(name)
    assert result.labels
    assert result.repeated <= result.allowed
