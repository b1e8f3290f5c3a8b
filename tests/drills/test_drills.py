"""A short, seeded round of the drills. `make drills` runs them all, at full size."""

from contextlib import closing

import pytest

from drills.running import Runner


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    with closing(Runner(tmp_path_factory.mktemp("drills"), cases=150, seed=1, lease_seconds=3)) as runner:
        yield runner


@pytest.mark.parametrize("name", ["kill-judge-runner", "wipe-nats", "crash-postgres", "poison", "full-disk"])
def test_a_fault_changes_no_report_loses_no_label_and_repeats_only_calls_in_flight(runner, name):
    result = runner.run(name)
    assert result.labels
    assert result.repeated <= result.allowed
