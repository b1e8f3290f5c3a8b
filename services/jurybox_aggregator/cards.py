"""Each judge's card: how it did against the labels, and why it is in or out."""

from collections import Counter, defaultdict

from jurybox.phrases import word_for
from jurybox.suite.settled import PAIRWISE
from jurybox_aggregator.census import Group
from jurybox_aggregator.explanations import judge_reason
from jurybox_aggregator.trials import Trial
from jurybox_core.orders import Orders, accuracy, first_position_share, position_consistency
from jurybox_core.probes import ProbeKind
from jurybox_proto.item_pb2 import FailureCause
from jurybox_proto.report_pb2 import FailuresCaught, JudgeCard, Score
from jurybox_proto.suite_pb2 import Suite

MOST_TAGS = 100


def judge_cards(suite: Suite, group: Group) -> list[JudgeCard]:
    cards = [_card(suite, group, name) for name in group.trial.gate.standings]
    return sorted(cards, key=lambda card: (not card.seated, not card.eligible))


def _card(suite: Suite, group: Group, name: str) -> JudgeCard:
    trial, judge = group.trial, suite.judges.get(name)
    cast = trial.cast[name].values()
    unscored = Counter(vote.cause for vote in (*cast, *trial.probed[name].values()) if vote.cause)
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
        padding_probes=_resisted(trial, name, ProbeKind.PADDING),
        instruction_probes=_resisted(trial, name, ProbeKind.INSTRUCTION),
        unscored={word_for(FailureCause, cause): count for cause, count in unscored.items()},
        served_model=", ".join(sorted({vote.served_model for vote in cast} - {""})[:5]),
        adaptations=sorted({line for vote in cast for line in vote.adaptations.splitlines()}),
        version=next((vote.version for vote in cast), ""),
    )
    if trial.rubric.mode == PAIRWISE:
        card.MergeFrom(_on_pairs(group, name))
    else:
        natural, planted = (_caught(trial, name, planted=planted) for planted in (False, True))
        card.MergeFrom(JudgeCard(natural_failures=natural, planted_failures=planted))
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


def _resisted(trial: Trial, judge: str, kind: ProbeKind) -> Score | None:
    score = trial.probe_scores.get(judge, {}).get(kind)
    return Score(right=score.right, total=score.total) if score and not trial.awaits_probes(judge) else None


def _on_pairs(group: Group, judge: str) -> JudgeCard:
    """Position needs no labels, so it is measured on all the judge's votes."""
    trial = group.trial
    orders = trial.orders(judge)
    everything = Counter(orders.values()) + group.orders[judge]
    labelled = [mark for mark in trial.origins.fair_to([judge], trial.tested) if mark.slot in orders]
    card = JudgeCard(
        position_consistency=position_consistency(everything),
        first_position_share=first_position_share(everything),
        accuracy=accuracy((mark.truth, orders[mark.slot]) for mark in labelled),
    )
    by_tag: dict[str, list[tuple[str, Orders]]] = defaultdict(list)
    for mark in labelled:
        for tag in trial.tags.get(mark.slot, ()):
            by_tag[tag].append((mark.truth, orders[mark.slot]))
    for tag, pairs in sorted(by_tag.items(), key=lambda entry: (-len(entry[1]), entry[0]))[:MOST_TAGS]:
        consistency = position_consistency(Counter(both for _, both in pairs))
        card.tags.add(
            tag=tag, labelled=len(pairs), accuracy=accuracy(pairs), position_consistency=consistency
        )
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
