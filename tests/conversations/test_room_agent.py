"""The bundled agent: its report finds each planted fault, and blames nothing else."""

from pathlib import Path

SUITE = Path(__file__).parents[2] / "examples/room-agent/suite.yaml"


def test_each_planted_fault_is_found_and_attributed(team):
    result = team.reporting("run", SUITE)
    failed = {item["id"]: item["failed_checks"] for item in result.items if "failed_checks" in item}
    forgotten = ["interrupted-tuesday", "interrupted-wednesday"]
    claimed = {"book-friday": 3, "book-then-ask-equipment": 2}
    missed = ["ask-cancelling-catering", "ask-opening-catering"]
    assert sorted(failed) == sorted([*forgotten, *claimed, *missed])
    for name in forgotten:
        assert failed[name]["keeps_details"].startswith("Turn 3: the number 4 ")
        assert "has people 4" in failed[name]["expected_calls"]
    by_the_jury = {item["id"] for item in result.items if item["label"] == "fail"}
    assert by_the_jury == {*claimed, "book-unlisted-friday"}
    for name, turn in claimed.items():
        assert failed[name] == {"expected_calls": "expected call 1 (book_room) was not made"}
        assert result.item(name)["reasons"]["backed-actions"].startswith(
            f"Turn {turn}: The response says “I have"
        )
    assert [item["id"] for item in result.items if item.get("retrieval") == "missed"] == missed
    assert all(list(failed[name]) == ["right_answer"] for name in missed)
    (retrieval,) = result.report["retrieval"]
    assert (retrieval["missed"]["failed"], retrieval["retrieved"]["failed"]) == (2, 0)
    page = (result.out / "report.html").read_text()
    assert 'turn 3 <span class="badge bad">Fails <bdi>keeps_details' in page
    assert 'turn 2 <span class="badge bad">Fails <bdi>claimed_actions' in page


def test_the_mended_agent_passes_everything(team):
    result = team.reporting("run", SUITE, "--target", "mended")
    assert (result.status, result.report["overall"]["passed"]) == (0, 20)
    assert result.report["retrieval"][0]["recall"]["value"] == 1
