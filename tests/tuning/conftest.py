import json

import pytest
import yaml

from tests.tuning.blind_spot import blind_judge, rows, tuner


class Tuner:
    """`jurybox tune` on a team's suite, whose only judge has a blind spot."""

    def __init__(self, team):
        self.team = team
        team.stand_in.models |= {"a": blind_judge, "writer": tuner}
        team.suite["models"]["writer"] = team.model("writer")
        team.suite["generator"] = {"model": "writer"}
        team.rubric["judges"] = ["a"]
        team.write("labelled.jsonl", rows())

    def tune(self, *options):
        result = self.team.reporting("tune", self.team.save_suite(), *options)
        path = result.out / "tuning.json"
        result.tuning = json.loads(path.read_text()) if path.exists() else None
        return result

    def adopt(self, result):
        entry = yaml.safe_load((result.out / "judge.yaml").read_text())["judges"]
        self.team.suite["judges"] = self.team.suite.get("judges", {}) | entry
        self.team.rubric["judges"] = list(entry)


@pytest.fixture
def tuning(team):
    return Tuner(team)
