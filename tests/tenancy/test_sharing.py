"""Budgets, turns and rate limits."""

import random
import time

import pytest

from jurybox_aggregator.shares import WINDOW, room_for, share_among
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED, RUN_STATE_PAUSED, RUN_STATE_RUNNING
from jurybox_runtime.work.worker import BATCHES_AT_ONCE
from tests.support.stand_in import completion, error, fair_judge
from tests.support.waiting import Gate, wait_until
from tests.tenancy.tenant import Tenant, unique


def priced(tenant, **models):
    """Each call costs a cent."""
    suite = tenant.settings()
    for name, model in suite["models"].items():
        model |= {"price": {"input": 100, "output": 0}, "concurrency": 1} | models.get(name, {})
    return suite


def test_runs_pause_at_the_budget_and_go_on_once_it_is_raised(site, theirs):
    ours = Tenant(site, budget=0.2)
    run = ours.ended(ours.submit(30, priced(ours)))
    assert (run.state, f"budget of the project {ours.name}, $0.2, is spent" in run.state_reason) == (
        RUN_STATE_PAUSED,
        True,
    )
    assert ours.call("GetProject").project.spent == pytest.approx(0.2, abs=0.011)
    assert theirs.ended(theirs.submit(30, priced(theirs))).state == RUN_STATE_FINISHED
    site.call("SetBudget", project=ours.name, budget=5)
    assert ours.ended(ours.call("ResumeRun", run_id=run.id).run.id).state == RUN_STATE_FINISHED


def test_only_a_new_month_gives_money_back(site):
    ours = Tenant(site, budget=0.05)
    ours.call("DeleteRuns", run_id=ours.ended(ours.submit(suite=priced(ours))).id)
    spent = ours.call("GetProject").project.spent
    assert ours.ended(ours.submit(suite=priced(ours))).state == RUN_STATE_PAUSED
    assert ours.call("GetProject").project.spent == spent >= 0.05
    site.sql(f"UPDATE monthly_spend SET month = '2001-01' WHERE project = '{ours.name}'")
    assert ours.call("GetProject").project.spent == 0
    ours.ended(ours.submit(suite=priced(ours)))
    assert ours.call("GetProject").project.spent == pytest.approx(0.05, abs=0.011)


def test_a_model_with_no_price_is_never_called_and_one_with_no_counts_only_once(site):
    ours, stand_in, unpriced, uncounted = Tenant(site, budget=100), site.team.stand_in, unique(), unique()
    stand_in.models[uncounted] = lambda _: completion("So.", usage=None)
    suite = priced(ours, bot={"model": unpriced})
    del suite["models"]["bot"]["price"]
    assert "has no known price" in ours.ended(ours.submit(suite=suite)).state_reason
    assert (
        "reports no token counts"
        in ours.ended(ours.submit(suite=priced(ours, bot={"model": uncounted}))).state_reason
    )
    assert [len(stand_in.calls_to(model)) for model in (unpriced, uncounted)] == [0, 1]


@pytest.mark.parametrize(("runs", "size"), [(1, 6000), (8, 850), (110, 1)])
def test_a_small_run_finishes_while_all_of_another_projects_work_is_stuck(site, ours, theirs, runs, size):
    """Each of the last two would fill a worker if only runs took turns."""
    go_on, stand_in, name = Gate(), site.team.stand_in, unique()

    async def stuck(_):
        await go_on.opened()
        return "At last."

    stand_in.models[name] = stuck
    suite = theirs.settings(rubrics=[])
    suite["models"]["bot"]["model"] = name
    waiting = [theirs.submit(size, suite | {"name": unique()}, labels=0) for _ in range(runs)]
    try:
        wait_until(lambda: stand_in.calls_to(name))
        assert ours.ended(ours.submit(50)).state == RUN_STATE_FINISHED
        assert {run.state for run in theirs.call("ListRuns", page_size=200).runs} == {RUN_STATE_RUNNING}
    finally:
        for run in waiting if size > 1 else ():
            theirs.call("CancelRun", run_id=run)
        go_on.open()
    ends = {theirs.ended(run).state for run in waiting}
    assert size > 1 or ends == {RUN_STATE_FINISHED}


@pytest.mark.parametrize("seed", range(20))
def test_however_projects_fill_their_shares_a_worker_has_room_for_the_next(seed):
    chance = random.Random(seed)
    projects = [{} for _ in range(chance.randint(1, 30))]
    for _ in range(2000):
        tasks, run = chance.choice(projects), f"r{chance.randrange(1 + seed**2)}"
        if room := room_for(run, tasks, len(projects)):
            tasks[run] = tasks.get(run, 0) + room
    assert all(0 < sum(tasks.values()) <= share_among(len(projects)) for tasks in projects)
    assert max(count for tasks in projects for count in tasks.values()) <= WINDOW
    newcomer = room_for("new", {}, len(projects) + 1)
    assert 0 < newcomer <= BATCHES_AT_ONCE - sum(sum(tasks.values()) for tasks in projects)


def judged_in_two_projects(hosted, **judge):
    tenants, name = [Tenant(hosted), Tenant(hosted)], judge.setdefault("model", unique())
    suites = [tenant.settings() for tenant in tenants]
    for suite in suites:
        suite["models"]["a"] |= judge
    runs = [tenant.submit(12, suite) for tenant, suite in zip(tenants, suites, strict=True)]
    assert [tenant.ended(run).state for tenant, run in zip(tenants, runs, strict=True)] == [
        RUN_STATE_FINISHED
    ] * 2
    return sorted(call.time for call in hosted.team.stand_in.calls_to(name))


@pytest.mark.parametrize(
    "limit", [{"api_key_env": "SHARED", "requests_per_minute": 1200}, {"api_key_env": "PACED"}]
)
def test_a_rate_holds_across_two_judge_runners_and_two_projects_with_one_credential(hosted, limit):
    times = judged_in_two_projects(hosted, **limit)
    # At 20 a second. A busy machine can only stretch this, and the first calls may be late by a block.
    assert len(times) >= 48
    assert times[-1] - times[0] >= (len(times) - 1) / 20 - 0.4


def test_a_providers_request_to_wait_holds_for_every_project_with_that_credential(hosted):
    stand_in, name, first, second = hosted.team.stand_in, unique(), Tenant(hosted), Tenant(hosted)
    replies = iter([lambda _: error(429, headers={"Retry-After": "10"})])
    stand_in.models[name] = lambda call: next(replies, fair_judge)(call)
    suites = [first.settings(), second.settings()]
    for suite, model in zip(suites, (name, f"{name}-2"), strict=True):
        suite["models"]["a"] |= {"model": model, "api_key_env": "SHARED", "concurrency": 1}
    run = first.submit(suite=suites[0])
    wait_until(lambda: "asks for no calls" in first.call("GetRun", run_id=run).run.state_reason)
    time.sleep(1)  # how often another process looks
    second.ended(second.submit(suite=suites[1]))
    assert stand_in.calls_to(f"{name}-2")[0].time >= stand_in.calls_to(name)[0].time + 10
