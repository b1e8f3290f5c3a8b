"""Judging a pair in both orders, and making one vote of the two."""

from jurybox_core.orders import Orders, other_side
from jurybox_core.scale import TIE
from jurybox_proto.item_pb2 import Vote
from jurybox_runtime.judges.ballots import Ballot, Judge
from jurybox_runtime.judges.subject import Subject
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.work.job import Job, finish_all


class PairJudge:
    """Each order's reply is cached as it comes. The vote is made from them, and so costs nothing again."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self.name, self.rubric, self.version = judge.name, judge.rubric, judge.version

    def ballot(self, job: Job, subject: Subject) -> Ballot:
        parts = [self._judge.ballot(job, shown) for shown in (subject, subject.turned)]
        return Ballot(self, subject, parts[0].epoch, parts=parts)

    async def cast(self, job: Job, ballot: Ballot, free: list[Entry]) -> Vote:
        ab, ba = votes = Vote(), Vote()

        async def ask(part: Ballot, vote: Vote) -> None:
            vote.CopyFrom(await self._judge.cast(job, part, free))

        await finish_all(map(ask, ballot.parts, votes))
        if ab.label:
            ab.label = ab.label.lower()
        if ba.label:
            ba.label = other_side(ba.label.lower())
        vote = vote_of_orders(ab, ba)
        free += ballot.entries(vote)
        return vote

    def watch(self, job: Job, served_model: str) -> None:
        self._judge.watch(job, served_model)


def vote_of_orders(ab: Vote, ba: Vote) -> Vote:
    """An error in either order leaves the pair unscored, since the other alone may be position bias."""
    vote = Vote(
        orders=[ab, ba],
        served_model=ab.served_model or ba.served_model,
        adaptations=sorted({*ab.adaptations, *ba.adaptations}),
        cached=ab.cached and ba.cached,
    )
    if failed := [each for each in (ab, ba) if not each.label]:
        vote.MergeFrom(Vote(failure=failed[0].failure, raw_reply=failed[0].raw_reply))
        return vote
    both = Orders(ab.label, ba.label)
    vote.label, vote.reason = both.label, ab.reason
    if both.conflict:
        first, second = ("a tie" if label == TIE else f"response {label}" for label in both)
        vote.reason = f"It chose {first}, and {second} once the order was turned round. That is a tie."
    return vote
