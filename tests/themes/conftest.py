import json
import re

import pytest

from tests.support.writer import asked_for, writer
from tests.themes.faults import TOPICS, faulty_cases, theme_of
from tests.web.conftest import check_accessibility, open_page, site  # noqa: F401


def sorter(call):
    """A stand-in that names two themes, and places each failure by the word in its question."""
    if asked_for(call) not in ("naming", "placements"):
        return writer(call)
    failures = re.split(r"\nFailure \d+\n", call.last_message)[1:]
    reply = {"placements": [{"failure": n, "theme": theme_of(text)} for n, text in enumerate(failures, 1)]}
    if asked_for(call) == "naming":
        reply["themes"] = [
            {"name": f"Gets {word} wrong", "description": f"It errs on {word}.", "fix": "Mend it."}
            for word in ("dates", "sums")
        ]
    return json.dumps(reply)


@pytest.fixture
def faulty(team, stand_in):
    """A team with a handbook, a model that sorts failures, and cases of which 55 fail its rubric."""
    (team.folder / "handbook.md").write_text(
        "".join(f"# Topic {n}\n\nRule {n} gives staff {n + 10} days of leave.\n\n" for n in range(TOPICS))
    )
    stand_in.models["sorter"] = sorter
    team.suite["models"]["sorter"] = team.model("sorter", price={"input": 1000, "output": 1000})
    team.suite |= {"application": {"knowledge": ["handbook.md"]}, "generator": {"model": "sorter"}}
    team.rubric["judges"] = ["a"]
    team.write("cases.jsonl", faulty_cases())
    return team
