"""What a response comes to, given its checks and its votes."""

from collections.abc import Sequence

from jurybox.suite.settled import scale_of
from jurybox_core.jury import majority
from jurybox_gateway.scoring.asking import Cast
from jurybox_gateway.scoring.seated import Seated
from jurybox_proto import score_pb2 as api
from jurybox_proto.check_pb2 import CHECK_STATUS_UNSCORED
from jurybox_proto.suite_pb2 import Rubric


def rule(score: api.RubricScore, rubric: Rubric, seated: Seated, casts: Sequence[Cast]) -> None:
    if changed := [seated.note_change(cast.vote.judge) for cast in casts if cast.model_changed]:
        score.status, score.reason = changed[0]  # an untested model's vote is not shown either
        return
    score.votes.extend(cast.vote for cast in casts)
    labels = [vote.label or None for vote in score.votes]
    if label := majority(labels):
        score.status, score.label = api.SCORE_STATUS_DECIDED, label
        if (passed := scale_of(rubric).outcome(label)) is not None:
            score.passed = passed
    elif any(labels):
        score.status = api.SCORE_STATUS_SPLIT
        score.reason = "No option has a majority of the seated judges, so a person should decide."
    else:
        score.status = api.SCORE_STATUS_UNSCORED
        score.reason = f"No seated judge gave a vote. {score.votes[0].failure.message}"


def overall(response: api.ScoreResponse) -> bool | None:
    """A failure settles it. A pass needs an answer from everything."""
    if response.stopped or any(score.HasField("passed") and not score.passed for score in response.rubrics):
        return False
    undecided = any(check.status == CHECK_STATUS_UNSCORED for check in response.checks) or any(
        not score.label for score in response.rubrics
    )
    return None if undecided else True
