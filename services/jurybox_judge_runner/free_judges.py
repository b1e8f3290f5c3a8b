"""Judges that call nothing: built-in heuristics, and votes that a file recorded."""

from abc import ABC, abstractmethod

from jurybox.suite.heuristics import DEFAULT_THRESHOLDS, Heuristic
from jurybox.suite.settled import scale_of
from jurybox_core.digest import digest
from jurybox_judge_runner.ballots import Ballot
from jurybox_judge_runner.heuristics import apply_heuristic
from jurybox_judge_runner.subject import Subject
from jurybox_proto import suite_pb2
from jurybox_proto.item_pb2 import FAILURE_CAUSE_MISSING, FAILURE_CAUSE_UNREADABLE, Failure, Vote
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
        free.append(ballot.entry(job.key, vote))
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
        finding = apply_heuristic(self._heuristic, subject.record, self._threshold)
        if finding is None:
            message = f"The case has nothing for {self._heuristic} to compare the response with."
            return Vote(failure=Failure(cause=FAILURE_CAUSE_MISSING, message=message))
        return Vote(
            label=self._scale.best() if finding.passed else self._scale.worst(), reason=finding.reason
        )


class RecordedJudge(FreeJudge):
    def __init__(self, name: str, rubric: suite_pb2.Rubric) -> None:
        super().__init__(name, rubric, version="")

    def _vote(self, subject: Subject) -> Vote:
        rows = (row for row in subject.case.assessments if row.rubric == self.rubric)
        recorded = next(rows).judges.get(self.name, "")
        if label := self._scale.match(recorded):
            return Vote(label=label)
        if not recorded:
            return Vote(failure=Failure(cause=FAILURE_CAUSE_MISSING, message="The file records no vote."))
        message = f"The recorded vote is not one of: {', '.join(self._scale.options)}."
        return Vote(failure=Failure(cause=FAILURE_CAUSE_UNREADABLE, message=message), raw_reply=recorded)
