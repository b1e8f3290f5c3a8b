"""Judging each turn of a conversation, and making one vote of them all."""

from collections.abc import Sequence

from jurybox.suite.settled import EACH_TURN
from jurybox_core.digest import digest
from jurybox_core.scale import Scale
from jurybox_proto.item_pb2 import Vote
from jurybox_runtime.judges.ballots import Ballot, Judge
from jurybox_runtime.judges.subject import Subject
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.work.job import Job, finish_all


class TurnJudge:
    """Each turn's reply is cached as it comes. The vote is made from them, and so costs nothing again."""

    def __init__(self, judge: Judge, scale: Scale) -> None:
        self._judge = judge
        self._scale = scale
        self.name, self.rubric, self.version = judge.name, judge.rubric, digest(judge.version, EACH_TURN)

    def ballot(self, job: Job, subject: Subject) -> Ballot:
        parts = [self._judge.ballot(job, turn) for turn in subject.turns]
        return Ballot(self, subject, parts[0].epoch, parts=parts)

    async def cast(self, job: Job, ballot: Ballot, free: list[Entry]) -> Vote:
        votes = [Vote() for _ in ballot.parts]

        async def ask(part: Ballot, vote: Vote) -> None:
            vote.CopyFrom(await self._judge.cast(job, part, free))

        await finish_all(map(ask, ballot.parts, votes))
        vote = vote_of_turns(votes, self._scale) if votes[1:] else votes[0]
        free += ballot.entries(vote)
        return vote

    def watch(self, job: Job, served_model: str) -> None:
        self._judge.watch(job, served_model)


def vote_of_turns(turns: Sequence[Vote], scale: Scale) -> Vote:
    """The label of the worst turn. An unscored turn might be worse, unless another has the worst option."""
    vote = Vote(
        turns=turns,
        served_model=next((turn.served_model for turn in turns if turn.served_model), ""),
        adaptations=sorted({adaptation for turn in turns for adaptation in turn.adaptations}),
        cached=all(turn.cached for turn in turns),
    )

    def badness(turn: Vote) -> tuple[bool, bool, bool, int]:
        if not turn.label:
            return False, True, False, 0
        rank = -1 if turn.label == scale.exempt else scale.options.index(turn.label)
        return turn.label == scale.worst(), False, scale.fails(turn.label), rank

    number, worst = max(enumerate(turns, 1), key=lambda numbered: badness(numbered[1]))
    if not worst.label:
        vote.MergeFrom(Vote(failure=worst.failure, raw_reply=worst.raw_reply))
        vote.failure.message = f"Turn {number}: {worst.failure.message}"
    elif all(turn.label == worst.label for turn in turns) and not scale.fails(worst.label):
        vote.label, vote.reason = worst.label, f"All {len(turns)} turns have this label."
    else:
        vote.label, vote.reason = worst.label, f"Turn {number}: {worst.reason}"
    return vote
