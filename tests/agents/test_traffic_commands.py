from itertools import cycle

import pytest

from tests.agents.logs import FORMS, pairs
from tests.conversations.parties import Remembering
from tests.support.team import read_lines

BAD = [{"role": "user", "content": "Cancel it"}, {"role": "assistant", "content": "BAD news."}]


def log_of(team):
    return team.write("log.jsonl", [*FORMS["spans"], *pairs(BAD), {"messages": BAD[:1], "error": "timeout"}])


def test_traffic_is_scored_by_the_calibrated_jury_without_the_suites_cases_or_target(team):
    team.suite["checks"] = [{"kind": "permitted_tools", "tools": ["book"]}]
    result = team.reporting("traffic", "score", team.save_suite(), log_of(team), "--locale", "en")
    assert result.status == 0, result.output
    assert {item["input"]: (item["label"], item["status"]) for item in result.items} == {
        "Thanks": ("pass", "jury"),
        "Cancel it": ("fail", "jury"),
    }
    assert "Skipped 1 call that ended in an error" in (result.out / "report.html").read_text()
    assert not team.stand_in.calls_to("bot")
    assert any('book({"days":2})\nResult: L-7' in call.last_message for call in team.stand_in.judge_calls())


def test_an_imported_file_runs_as_recorded_responses_and_its_earlier_calls_are_checked(team):
    imported = team.jurybox(
        "traffic", "import", log_of(team), "--to", team.folder / "t.csv", "--locale", "en"
    )
    assert "Read 2 conversations from 5 logged calls" in imported.output
    team.suite["targets"] = {"logs": {"recorded": "t.csv"}}
    team.suite["checks"] = [{"kind": "permitted_tools", "tools": ["look"]}]
    failures = {item["input"]: item.get("failed_checks") for item in team.run().items}
    assert failures == {
        "Thanks": {"permitted_tools": "call 1 (book) is to a tool that is not permitted"},
        "Cancel it": None,
    }


def test_traffic_joins_the_golden_set_as_pending_and_a_second_import_undoes_no_approval(team):
    arguments = "traffic", "golden", team.save_suite(), log_of(team)
    assert "Added 2 pending cases" in team.jurybox(*arguments).output
    team.golden("cases", "approve", "--all")
    assert "Added 0 pending cases; 2 were there already" in team.jurybox(*arguments).output
    team.golden("cases", "export", team.folder / "golden.jsonl")
    cases = read_lines(team.folder / "golden.jsonl")
    assert [(case["state"], "response" in case) for case in cases] == [("approved", False)] * 2
    assert "Be brief" not in str(cases)
    scored = team.reporting("traffic", "score", team.save_suite(), log_of(team), "--locale", "en")
    assert scored.report["overall"]["cases"] == 2


def test_a_bad_log_writes_nothing(team):
    result = team.jurybox("traffic", "import", team.folder / "cases.jsonl", "--to", team.folder / "t.jsonl")
    assert (result.status, (team.folder / "t.jsonl").exists()) == (2, False)
    assert "cases.jsonl, line 1" in result.output


def test_traffic_is_played_again_to_a_target_that_keeps_its_own_sessions(team):
    target = Remembering(team, "cookie")
    more = [{"role": "user", "content": "Why?"}, {"role": "assistant", "content": "Because."}]
    log = team.write("log.jsonl", [{"messages": BAD + more}])
    assert "--tag 'from production'" in team.jurybox("traffic", "golden", team.save_suite(), log).output
    team.golden("cases", "approve", "--all", "--tag", "from production")
    team.suite["application"] = {"locales": ["en"]}
    result = team.run("--tag", "from production")
    assert (result.status, list(target.heard.values())) == (0, [["Cancel it", "Why?"]]), result.output


def test_a_theme_of_traffic_gives_cases_that_later_traffic_leaves_out(team):
    def score(*messages):
        log = team.write("log.jsonl", [{"messages": messages}])
        return team.reporting("traffic", "score", team.save_suite(), log, "--locale", "en")

    score({"role": "system", "content": "Our old prompt."}, *BAD)
    team.jurybox("themes", "--no-model")
    team.jurybox("themes", "--no-model", "--cases-from", 1)
    team.golden("cases", "approve", "--all")
    team.run("--tag", "from production")
    assert [call.body["messages"] for call in team.stand_in.calls_to("bot")] == [BAD[:1]]
    assert score(BAD[0] | {"content": "Another"}, BAD[1]).report["overall"]["cases"] == 1


def test_a_rubric_that_needs_a_reference_is_left_out_of_traffic(team):
    team.suite["rubrics"].append(team.rubric | {"name": "right", "needs_reference": True})
    result = team.reporting("traffic", "score", team.save_suite(), log_of(team), "--locale", "en")
    assert (result.status, result.rubric["name"]) == (0, "quality")
    assert "so this run leaves out right" in result.output


@pytest.mark.parametrize(
    ("calls", "kept"),
    [
        (["a 1", "a 1 b BAD", "a 1 b 2"], ["a 1 b BAD", "a 1 b 2"]),
        (["a 1", "a 1 b BAD", "a 1", "a 1 c 2"], ["a 1 b BAD", "a 1 c 2"]),
        (["a 1 b 2", "a 1 c 3", "a 1 b 2 d 4", "a 1 c 3 e 5"], ["a 1 b 2 d 4", "a 1 c 3 e 5"]),
        (["a 1[x]", "a 1 b 2[x]", "a 1 b 2 c 3"], ["a 1 b 2 c 3"]),
    ],
    ids=["made again", "a new chat", "two chats in turn", "tidied"],
)
def test_no_answer_of_a_session_is_lost_or_kept_in_a_second_record_needlessly(team, calls, kept):
    def logged(call):
        turns = zip(cycle(["user", "assistant"]), call.split())
        return {"session_id": "s", "messages": [{"role": role, "content": text} for role, text in turns]}

    team.jurybox(
        "traffic", "import", team.write("log.jsonl", map(logged, calls)), "--to", team.folder / "t.jsonl"
    )
    rows = read_lines(team.folder / "t.jsonl")
    said = [[*(turn["content"] for turn in row["history"]), row["input"], row["response"]] for row in rows]
    assert [" ".join(each) for each in said] == kept
    assert {row.get("conversation") for row in rows} == {"s" if kept[1:] else None}
