import pytest

from tests.support.writer import writer


@pytest.fixture
def author(team, one_judge, stand_in):
    """A team with a description, a handbook of twelve sections and a model to write with, and no cases."""
    (team.folder / "handbook.md").write_text(
        "".join(f"# Topic {n}\n\nRule {n} gives staff {n + 10} days of leave{n}.\n\n" for n in range(12))
    )
    stand_in.models["writer"] = writer
    team.suite["models"]["writer"] = team.model("writer")
    team.suite |= {
        "application": {
            "purpose": "Answers staff questions",
            "knowledge": ["handbook.md"],
            "locales": ["en"],
        },
        "generator": {"model": "writer"},
        "cases": None,
    }
    return team
