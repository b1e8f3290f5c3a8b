import pytest

from tests.support.pairs import labelled_pairs, pair_judge
from tests.support.team import cases


def old_bot(call):
    return f"Well, {call.last_message}"


def new_bot(call):
    """Mends every fifth answer, spoils the seventh, and leaves the first two as they were."""
    if call.last_message in ("question 1", "question 2"):
        return old_bot(call)
    return f"So, {call.last_message.replace(' BAD', '')}" + " BAD" * (call.last_message == "question 7")


@pytest.fixture
def rivals(team, stand_in):
    """A team with two versions, and one pairwise rubric whose judge is a."""
    stand_in.models |= {"bot": old_bot, "bot2": new_bot, **dict.fromkeys("abc", pair_judge)}
    team.suite["models"]["bot2"] = team.model("bot2")
    team.suite["targets"]["next"] = {"model": "bot2"}
    team.suite["release"] = {"baseline": "current", "candidate": "next"}
    team.suite["rubrics"] = [
        {"name": "better", "criteria": "It is good.", "mode": "pairwise", "judges": ["a"]}
    ]
    team.write("cases.jsonl", cases(20))
    team.write("labelled.jsonl", labelled_pairs())
    team.release = lambda *options: team.reporting("release", team.save_suite(), *options)
    return team
