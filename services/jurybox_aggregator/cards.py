"""Each judge's card: how it did against the labels, and why it is in or out."""

from collections import Counter

from jurybox.phrases import word_for
from jurybox_aggregator.census import Group
from jurybox_aggregator.explanations import judge_reason
from jurybox_aggregator.trials import Trial
from jurybox_proto.item_pb2 import FailureCause
from jurybox_proto.report_pb2 import FailuresCaught, JudgeCard, Score
from jurybox_proto.suite_pb2 import Suite


def judge_cards(suite: Suite, group: Group) -> list[JudgeCard]:
    cards = [_card(suite, group, name) for name in group.trial.gate.standings]
    return sorted(cards, key=lambda card: (not card.seated, not card.eligible))


def _card(suite: Suite, group: Group, name: str) -> JudgeCard:
    trial, judge = group.trial, suite.judges.get(name)
    cast = trial.cast[name].values()
    unscored = Counter(vote.cause for vote in cast if vote.cause)
    unscored.update({cause: count for (voter, cause), count in group.unscored.items() if voter == name})
    card = JudgeCard(
        name=name,
        kind=(judge and judge.WhichOneof("source")) or "recorded",
        description=(judge.heuristic or suite.models[judge.model].model) if judge else "",
        labelled=len(trial.origins.fair_to([name], trial.truths)),
        unasked=trial.unasked(name),
        eligible=name in trial.gate.eligible,
        seated=name in trial.gate.panel,
        reason=judge_reason(trial, name),
        natural_failures=_caught(trial, name, planted=False),
        planted_failures=_caught(trial, name, planted=True),
        unscored={word_for(FailureCause, cause): count for cause, count in unscored.items()},
        served_model=", ".join(sorted({vote.served_model for vote in cast} - {""})[:5]),
        adaptations=sorted({line for vote in cast for line in vote.adaptations.splitlines()}),
        version=next((vote.version for vote in cast), ""),
    )
    if retried := trial.regressions[name]:
        card.regressions.MergeFrom(Score(right=sum(retried), total=len(retried)))
    if measured := trial.gate.standings[name].agreement:
        card.MergeFrom(
            JudgeCard(answered=measured.answered, macro_f1=measured.macro_f1, kappa=measured.kappa)
        )
        if measured.table.passes and measured.table.fails:
            card.p_value = measured.table.p_value()
        for option, row in zip(trial.scale.options, measured.confusion, strict=True):
            card.confusion.add(human=option, votes=row)
    return card


def _caught(trial: Trial, judge: str, *, planted: bool) -> FailuresCaught | None:
    votes = [
        vote
        for mark, vote in trial.origins.fair_to(
            [judge], list(zip(trial.tested, trial.votes[judge], strict=True))
        )
        if vote and mark.planted == planted and trial.scale.fails(mark.truth)
    ]
    caught = sum(map(trial.scale.fails, votes))
    return FailuresCaught(caught=caught, total=len(votes)) if votes else None
