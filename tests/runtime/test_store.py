"""One contract for both databases."""

import asyncio
import threading
from collections import Counter
from contextlib import closing
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, inspect, select, text

from jurybox.errors import InputError, UnavailableError
from jurybox_proto.bus_pb2 import Outcome, Span, Task
from jurybox_proto.run_pb2 import RUN_STATE_FAILED
from jurybox_proto.suite_pb2 import Model
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.calls.access import UserAccess
from jurybox_runtime.calls.limits import Pace
from jurybox_runtime.calls.prices import Usage, cost
from jurybox_runtime.calls.spend import Spender
from jurybox_runtime.runtime import Runtime
from jurybox_runtime.settings import Settings
from jurybox_runtime.store.database import Database, database_url
from jurybox_runtime.store.journal import Journal
from jurybox_runtime.store.schema import migrate, run_migrations
from jurybox_runtime.store.statements import RevisionKey, lock
from jurybox_runtime.store.tables import metadata
from jurybox_runtime.store.tables.runtime import endpoint_limits, spend
from jurybox_runtime.telemetry import Telemetry
from jurybox_runtime.work import ledger
from jurybox_runtime.work.job import Job
from jurybox_runtime.work.worker import MAX_ATTEMPTS, Worker
from tests.support.waiting import PATIENCE_SECONDS

KEY = RevisionKey("default", "run", 1)
TASK = Task(collect=Span(end=1))


async def add(database, lease=60, driver="driver"):
    return (await database.write(ledger.add, KEY, TASK, 1, driver, lease))[1]


async def outcome_of(database, ready):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while (outcome := await database.read(ledger.outcome_of, ready)) is None:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return outcome


def schema_of(connection):
    found = inspect(connection)
    return {
        table: (
            [(each["name"], str(each["type"]), each["nullable"]) for each in found.get_columns(table)],
            found.get_pk_constraint(table)["constrained_columns"],
            found.get_indexes(table),
        )
        for table in metadata.tables
    }


async def test_the_migrations_build_what_a_new_database_has_and_every_row_is_under_a_project(database):
    def built_by_migrations(connection):
        metadata.drop_all(connection)
        connection.execute(text("DELETE FROM alembic_version"))
        run_migrations(connection)
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        return schema_of(connection)

    assert await database.read(schema_of) == await database.write(built_by_migrations)
    assert {next(iter(table.primary_key)).name for table in metadata.tables.values()} == {"project"}


async def test_a_database_from_a_later_release_is_refused(database):
    await database.write(
        lambda connection: connection.execute(text("UPDATE alembic_version SET version_num = '99'"))
    )
    with pytest.raises(InputError, match="later Jurybox"):
        await database.write(migrate)


async def test_a_task_is_claimed_by_one_of_many(database):
    ready = await add(database)
    claims = await asyncio.gather(*(database.write(ledger.claim, ready, f"owner{n}", 60) for n in range(8)))
    assert [claim.task for claim in claims if claim] == [TASK]


async def test_a_lapsed_lease_is_announced_again_to_its_own_driver_and_its_old_owner_cannot_finish(database):
    ready = await add(database)
    await add(database, lease=-1, driver="another")
    await database.write(ledger.claim, ready, "dead", -1)
    assert await database.write(ledger.overdue, "driver", 60) == [(Topic.COLLECT, ready)]
    assert (await database.write(ledger.claim, ready, "alive", 60)).attempt == 2
    await database.write(ledger.finish, ready, "dead", Outcome())
    assert await database.read(ledger.outcome_of, ready) is None
    assert await database.write(ledger.renew, "dead", 60, {ready.work_id: (0, "")}) == {}


async def test_group_commits_from_two_journals_lose_nothing(database):
    spenders = [Spender(KEY.of_run, "judge", name) for name in "ab"]
    journals = [Journal(database), Journal(database)]

    async def pay(journal, spender):
        for _ in range(10):
            await journal.save([spender.paid(Usage(3, 0, 1), 0.5)])

    await asyncio.gather(*(pay(journal, spender) for journal in journals for spender in spenders * 5))
    totals = await database.read(
        lambda connection: connection.execute(select(*spend.c["calls", "input_tokens", "usd"])).all()
    )
    assert totals == [(100, 300, 50)] * 2


async def test_a_row_that_cannot_be_written_fails_nothing_else_in_its_group(database):
    journal, paid = Journal(database), Spender(KEY.of_run, "judge", "a").paid(None, 1)
    saves = journal.save([paid]), journal.save([(lambda *_: 1 / 0, {})]), journal.save([paid])
    ends = await asyncio.gather(*saves, return_exceptions=True)
    assert [bool(end) for end in ends] == [False, True, False]
    assert await database.read(lambda connection: connection.scalar(select(spend.c.calls))) == 2


@pytest.mark.parametrize("committed", [True, False])
async def test_a_commit_that_is_tried_again_counts_once(postgres, monkeypatch, committed):
    with closing(Database(database_url(Settings(database_url=postgres.new_database())))) as database:
        journal, paid = Journal(database), Spender(KEY.of_run, "judge", "a").paid(None, 1)
        write = database.write

        async def unanswered(*arguments):
            monkeypatch.undo()
            if committed:
                await write(*arguments)
            raise UnavailableError("The connection was lost.")

        for _ in range(2):
            monkeypatch.setattr(database, "write", unanswered)
            await journal.save([paid])
        assert await database.read(lambda connection: connection.scalar(select(spend.c.calls))) == 2


def test_a_thread_that_outlasts_the_drain_ends_at_its_next_transaction(database):
    database.close()
    with pytest.raises(UnavailableError, match="stopping"), database.writing():
        pass


async def test_an_outcome_that_no_gateway_came_back_for_is_removed(database):
    _, ready = await database.write(ledger.add, RevisionKey("default", "", 0), TASK, 1, "driver", 60)
    await database.write(ledger.claim, ready, "owner", -ledger.UNREAD_SECONDS - 1)
    await database.write(ledger.finish, ready, "owner", Outcome())
    await database.write(ledger.overdue, "driver", 60)
    assert await database.read(ledger.outcome_of, ready) is None


async def test_replicas_lease_a_rate_in_blocks_that_do_not_overlap(database):
    def horizon(connection):
        return connection.scalar(select(func.max(endpoint_limits.c.not_before)))

    job = Job("id", KEY, TASK, {})
    await Pace(database, "default", "endpoint", per_minute=60).wait(job)
    first = await database.read(horizon)
    await Pace(database, "default", "endpoint", per_minute=60).wait(job)
    assert await database.read(horizon) >= first + 1


@pytest.mark.parametrize(("fails", "attempts"), [(False, 1), (True, MAX_ATTEMPTS)])
async def test_a_task_sent_twice_is_done_once_and_one_that_keeps_failing_ends_as_an_error(
    database, bus, fails, attempts
):
    jobs = []

    async def do(job):
        jobs.append(job)
        await asyncio.sleep(0.05)
        assert not fails

    runtime = Runtime(database, bus, UserAccess({}), Telemetry(), "driver", 5, print)
    workers = [Worker(runtime, Topic.COLLECT, do, limit=2) for _ in range(2)]
    ready = await add(database)
    for worker in workers:
        await worker.start()
        await bus.publish(Topic.COLLECT, ready)
    outcome = await outcome_of(database, ready)
    await asyncio.gather(*(worker.stop() for worker in workers))
    assert (len(jobs), outcome.ending.state == RUN_STATE_FAILED) == (attempts, fails)


async def test_a_replica_that_joins_gets_a_runs_tasks_until_the_shares_are_even(database, bus):
    runtime = Runtime(database, bus, UserAccess({}), Telemetry(), "driver", 60, print)
    takers, over, workers, shares = asyncio.Queue(), asyncio.Event(), [], Counter()

    async def hold(name, job):
        takers.put_nowait(name)
        await over.wait()

    for name in "first", "second":
        workers.append(Worker(runtime, Topic.COLLECT, partial(hold, name), limit=100))
        await workers[-1].start()
        for _ in range(8):
            await bus.publish(Topic.COLLECT, await add(database))
            shares[await takers.get()] += 1
    over.set()
    await asyncio.gather(*(worker.stop() for worker in workers))
    assert shares["second"] >= 6  # turn and turn about would give it 4


@pytest.mark.parametrize("usage", [Usage(1200, 0, 80), Usage(5000, 4096, 300), Usage(100_000, 0, 10)])
def test_a_listed_models_cost_is_its_providers_price(usage):
    from genai_prices import Usage as Tokens
    from genai_prices import calc_price

    tokens = Tokens(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cached_tokens,
        output_tokens=usage.output_tokens,
    )
    listed = calc_price(tokens, "gpt-4o-mini", provider_id="openai").total_price
    assert cost(Model(base_url="https://api.openai.com/v1", model="gpt-4o-mini"), usage) == pytest.approx(
        float(listed)
    )
    assert cost(Model(base_url="http://127.0.0.1:9/v1", model="gpt-4o-mini"), usage) is None


async def test_a_transaction_that_loses_a_deadlock_is_tried_again(postgres):
    database = Database(database_url(Settings(database_url=postgres.new_database())))
    both_hold_one, tries = threading.Barrier(2), []

    def take(connection, first, second):
        lock(connection, first)
        tries.append(first)
        if len(tries) <= 2:
            both_hold_one.wait(PATIENCE_SECONDS)
        lock(connection, second)

    await asyncio.gather(database.write(take, "a", "b"), database.write(take, "b", "a"))
    database.close()
    assert len(tries) == 3
