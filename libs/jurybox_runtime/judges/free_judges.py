"""Judges that call nothing: built-in heuristics, and votes that a file recorded."""

from abc import ABC, abstractmethod

from jurybox.records.pairs import is_pair, sides_of
from jurybox.suite.heuristics import DEFAULT_THRESHOLDS, Heuristic
from jurybox.suite.settled import scale_of
from jurybox_core.digest import digest
from jurybox_core.scale import TIE, A, B
from jurybox_proto import suite_pb2
from jurybox_proto.item_pb2 import FAILURE_CAUSE_MISSING, FAILURE_CAUSE_UNREADABLE, Failure, Vote
from jurybox_proto.record_pb2 import RecordedOrders
from jurybox_runtime.judges.ballots import Ballot
from jurybox_runtime.judges.both_orders import vote_of_orders
from jurybox_runtime.judges.heuristics import Finding, apply_heuristic
from jurybox_runtime.judges.subject import Subject
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.work.job import Job


class FreeJudge(ABC):
    def __init__(self, name: str, rubric: suite_pb2.Rubric, version: str) -> None:
        self.name = name
        self.rubric = rubric.name
        self.version = version
        self._scale = scale_of(rubric)

    def ballot(self, job: Job, subject: Subject) -> Ballot:
        return Ballot(self, subject)

    async def cast(self, job: Job, ballot: Ballot, free: list[Entry]) -> Vote:
        vote = self._vote(ballot.subject)
        free += ballot.entries(vote)
        return vote

    def watch(self, job: Job, served_model: str) -> None:
        return

    @abstractmethod
    def _vote(self, subject: Subject) -> Vote: ...


class HeuristicJudge(FreeJudge):
    def __init__(self, name: str, rubric: suite_pb2.Rubric, judge: suite_pb2.Judge) -> None:
        self._heuristic = Heuristic(judge.heuristic)
        self._threshold = judge.threshold or DEFAULT_THRESHOLDS[self._heuristic]
        super().__init__(name, rubric, digest(self._heuristic, str(self._threshold)))

    def _vote(self, subject: Subject) -> Vote:
        sides = sides_of(subject.record) if is_pair(subject.record) else [subject.record]
        findings = [
            found for side in sides if (found := apply_heuristic(self._heuristic, side, self._threshold))
        ]
        if len(findings) < len(sides):
            message = f"The case has nothing for {self._heuristic} to compare the response with."
            return Vote(failure=Failure(cause=FAILURE_CAUSE_MISSING, message=message))
        if is_pair(subject.record):
            return self._comparison(*findings)
        (finding,) = findings
        return Vote(
            label=self._scale.best() if finding.passed else self._scale.worst(), reason=finding.reason
        )

    def _comparison(self, a: Finding, b: Finding) -> Vote:
        """Each side is scored alone, so the order cannot matter."""
        label = TIE if a.score == b.score else A if a.score > b.score else B
        vote = Vote(label=label, reason=f"By {self._heuristic}, a scores {a.score:.4g} and b {b.score:.4g}.")
        return vote_of_orders(vote, vote)


class RecordedJudge(FreeJudge):
    def __init__(self, name: str, rubric: suite_pb2.Rubric) -> None:
        super().__init__(name, rubric, version="")

    def _vote(self, subject: Subject) -> Vote:
        row = next(row for row in subject.case.assessments if row.rubric == self.rubric)
        if is_pair(subject.record):
            both = row.orders.get(self.name, RecordedOrders())
            return vote_of_orders(self._read(both.ab), self._read(both.ba))
        return self._read(row.judges.get(self.name, ""))

    def _read(self, recorded: str) -> Vote:
        if label := self._scale.match(recorded):
            return Vote(label=label)
        if not recorded:
            return Vote(failure=Failure(cause=FAILURE_CAUSE_MISSING, message="The file records no vote."))
        message = f"The recorded vote is not one of: {', '.join(self._scale.options)}."
        return Vote(failure=Failure(cause=FAILURE_CAUSE_UNREADABLE, message=message), raw_reply=recorded)
