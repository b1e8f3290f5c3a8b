"""Responses, results and labels go out as files that come back in whole."""

import pytest

from tests.support.stand_in import error, fair_judge
from tests.support.team import cases, fill_sheet

pytestmark = pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl"])


@pytest.fixture
def finished(team, stand_in):
    stand_in.models["bot"] = lambda call: f'=SUM("{call.last_message}");\n<script>'
    stand_in.models["c"] = lambda call: (
        error(400) if call.section("input") == "question 7" else fair_judge(call)
    )
    team.suite |= {"calibration": None, "sample_size": 14}
    team.write("cases.jsonl", cases(24, bad_every=2, context=["A passage."], tags=["t"]))
    fill_sheet(team.run().out / "to-label.csv")
    team.jurybox("labels", "import", team.folder / "out1/to-label.csv")
    return team.run()


def test_exported_results_audit_to_the_same_labels_and_rate(team, finished, ending):
    assert team.jurybox("export", "results", team.folder / f"results.{ending}").status == 0
    audited = team.reporting("audit", team.folder / f"results.{ending}")
    assert (audited.labels, audited.rubric["pass_rate"]) == (finished.labels, finished.rubric["pass_rate"])
    assert [item["votes"] for item in audited.items] == [item["votes"] for item in finished.items]


def test_exported_responses_and_labels_make_the_same_run_elsewhere(team, finished, ending):
    team.jurybox("export", "responses", team.folder / f"responses.{ending}")
    team.jurybox("export", "labels", team.save_suite(), team.folder / f"labels.{ending}")
    team.environment["JURYBOX_HOME"] += "-elsewhere"
    team.suite |= {
        "targets": {"old": {"recorded": f"responses.{ending}"}},
        "cases": None,
        "calibration": f"labels.{ending}",
    }
    again = team.run()
    assert again.items == [item | {"context_source": "target"} for item in finished.items]
    assert again.report["rubrics"] == finished.report["rubrics"]
    assert team.jurybox("export", "responses", team.folder / f"responses.{ending}").status == 2
