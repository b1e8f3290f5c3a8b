"""What a newcomer brings, and the slips that they make."""

import socket
import subprocess

import jmespath
import pytest

from jurybox.records import read_records
from jurybox_collector.targets.text_paths import text_paths
from jurybox_gateway.web.setup.form import Form
from jurybox_gateway.web.setup.mapping import questions
from jurybox_runtime.home import make_home


@pytest.mark.parametrize(
    ("cell", "tag"),
    [("English", "en"), (" german ", "de"), ("Deutsch", "de"), ("Ελληνικά", "el"), ("Swiss French", "fr-CH")],
)
def test_a_spreadsheet_may_name_its_languages(tmp_path, cell, tag):
    (tmp_path / "ours.csv").write_text(f"Question;Language\nHello?;{cell}\n")
    (record,) = read_records(tmp_path / "ours.csv", {"input": "Question", "locale": "Language"})
    assert record.locale == tag


def test_the_import_page_guesses_a_support_teams_columns(tmp_path):
    (tmp_path / "ours.csv").write_text("Customer question;Expected answer;Language;Topic\na;b;German;d\n")
    asked = questions(tmp_path / "ours.csv", "cases", Form(), {})
    assert [question.meaning for question in asked] == ["input", "reference", "locale", ""]


def test_a_western_file_is_said_to_be_western(tmp_path, caplog):
    (tmp_path / "ours.csv").write_text("input\nKann ich die Größe zurückgeben?\n", "cp1252")
    assert [record.input for record in read_records(tmp_path / "ours.csv")] == [
        "Kann ich die Größe zurückgeben?"
    ]
    assert "read as cp1252" in caplog.text


def test_each_path_that_is_offered_for_the_answer_finds_a_text():
    reply = {"data": {"bot-reply": "a", "sources": [{"text": "b"}, {"text": "x"}], "ms": 4}, "größe": "c"}
    assert [jmespath.search(path, reply) for path in text_paths(reply)] == ["a", "b", "c"]


def test_git_takes_nothing_from_a_new_home_and_a_folder_of_the_users_is_left_alone(tmp_path):
    make_home(tmp_path)
    make_home(tmp_path / ".jurybox")
    for name in ".jurybox/keys.json", "suite.yaml":
        (tmp_path / name).write_text("{}")
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    assert subprocess.check_output(["git", "status", "--short"], cwd=tmp_path) == b"?? suite.yaml\n"


def test_a_command_in_another_folder_says_where_runs_are_kept(team, monkeypatch):
    team.environment = {"JURYBOX_HTTP_PORT": "0"}
    monkeypatch.chdir(team.folder)
    home = str(team.folder / ".jurybox")
    for command in ["runs"], ["report", "--out", "out"], ["review", "--no-browser"]:
        assert f"looked in {home}" in team.jurybox(*command).output
    team.suite["cases"] = "missing.jsonl"
    assert [f"are kept in {home}" in team.run().output for _ in range(2)] == [True, False]


def test_a_key_that_is_not_set_is_named_with_how_to_set_it(team):
    team.suite["models"]["a"]["api_key_env"] = "UNSET_JUDGE_KEY"
    result = team.run()
    assert (result.status, "export UNSET_JUDGE_KEY=" in result.output) == (2, True)


def test_a_bot_that_is_not_started_is_said_to_be_so(team):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/ask"
        team.suite["targets"]["current"] = {"http": {"url": url, "body": {"question": "{{input}}"}}}
        result = team.jurybox("probe", team.save_suite())
    assert (result.status, "nothing listens there. Start it" in result.output) == (3, True)


def test_the_help_cuts_no_summary_short(team):
    commands = team.jurybox("--help").output.partition("Commands:")[2]
    assert "verify" in commands
    assert "..." not in commands
