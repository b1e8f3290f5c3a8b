"""The gauges that describe the whole installation."""

import time
from contextlib import closing

import pytest
from sqlalchemy import update

from jurybox_proto.bus_pb2 import Span, Task
from jurybox_runtime.runtime import SERVER
from jurybox_runtime.settings import Settings
from jurybox_runtime.store.database import Database, database_url
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.gateway import runs
from jurybox_runtime.telemetry.survey import BACKLOG_SECONDS, RECENT_SECONDS, Survey
from jurybox_runtime.work import ledger
from tests.support.team import fill_sheet


@pytest.fixture
def database(team):
    with closing(Database(database_url(Settings(home=team.folder / "home")))) as database:
        yield database


def surveyed(database, survey):
    """With the commands' runs taken as a server's."""
    with database.writing() as connection:
        connection.execute(update(runs).values(driver=SERVER))
        return +survey.read(connection)


def later(monkeypatch, seconds, now=time.time):
    monkeypatch.setattr(time, "time", lambda: now() + seconds)


def test_a_task_grows_older_while_it_waits_even_though_the_sweep_announces_it_again(database, monkeypatch):
    key, task, survey = RevisionKey("p", "r", 1), Task(score=Span()), Survey()
    with database.writing() as connection:
        _, held = ledger.add(connection, key, task, 1, SERVER, 20)
        ledger.claim(connection, held, "worker", 1000)
        for driver in SERVER, "a command":
            ledger.add(connection, key, task, 1, driver, 20)
    assert surveyed(database, survey) == {("queue_depth", "judge"): 1, ("tasks_in_hand", "judge"): 1}
    later(monkeypatch, 400)
    with database.writing() as connection:
        assert len(ledger.overdue(connection, SERVER, 20)) == 1
    assert surveyed(database, survey)["queue_age_seconds", "judge"] >= 400


def test_a_run_counts_once_by_its_latest_report_and_then_ages_out(team, database, monkeypatch):
    del team.suite["calibration"]
    team.rubric["judges"] = ["a"]
    survey, waiting = Survey(), team.run()
    figures = surveyed(database, survey)
    assert (figures["review_backlog", "withheld"], figures["runs", "waiting_for_labels"]) == (20, 1)
    with monkeypatch.context() as patch:
        later(patch, RECENT_SECONDS + 1)
        assert surveyed(database, survey) == {("review_backlog", "withheld"): 20}
        later(patch, BACKLOG_SECONDS + 1)
        assert surveyed(database, survey) == {}
    fill_sheet(waiting.out / "to-label.csv")
    team.jurybox("labels", "import", waiting.out / "to-label.csv")
    team.run()
    assert surveyed(database, survey) == {
        ("runs", "finished"): 1,
        ("recent_results", "human"): 20,
        ("recent_gates", "seated"): 1,
        ("recent_judges", "seated"): 1,
    }


def test_a_release_is_one_run_with_one_decision(team, database):
    team.suite["targets"]["next"] = {"model": "bot"}
    team.suite["release"] = {"baseline": "current", "candidate": "next"}
    decision = team.reporting("release", team.save_suite()).report["decision"]
    figures = surveyed(database, Survey())
    assert (figures["recent_releases", decision], figures["runs", "finished"]) == (1, 1)
    assert figures["recent_results", "jury"] == 2 * 20
