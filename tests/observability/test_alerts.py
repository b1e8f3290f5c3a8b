"""The alert rules, and their runbooks."""

import subprocess
from pathlib import Path

import yaml

from tests.observability.observers import FILES, ROOT, program

EXAMPLES = Path(__file__).with_name("alert_examples.yaml")
RULES = [
    rule for group in yaml.safe_load((FILES / "alerts.yaml").read_text())["groups"] for rule in group["rules"]
]


def test_each_alert_fires_on_its_trouble_and_is_quiet_without_it():
    command = [program("promtool", "prometheus"), "test", "rules", EXAMPLES]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    tests = yaml.safe_load(EXAMPLES.read_text())["tests"]
    firing = " ".join(
        sample["labels"] for test in tests for sample in test["promql_expr_test"][0]["exp_samples"]
    )
    assert [rule["alert"] for rule in RULES if f'"{rule["alert"]}"' not in firing] == []


def test_each_alert_names_a_runbook_that_exists():
    for rule in RULES:
        page, anchor = rule["annotations"]["runbook"].split("#")
        assert anchor == rule["alert"].lower()
        assert f"\n### {rule['alert']}\n" in (ROOT / page).read_text()
