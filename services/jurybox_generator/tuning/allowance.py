"""A tuning's budget of calls, on top of its budget of dollars."""

from jurybox.suite.settled import EACH_TURN, PAIRWISE
from jurybox_generator.tuning.examples import Example, Split
from jurybox_proto.suite_pb2 import Model, Rubric
from jurybox_proto.tuning_pb2 import TuningOrder
from jurybox_runtime.calls.budget import Budget
from jurybox_runtime.work.job import Job


class Allowance:
    """Shared by the judge and the writer. A call is counted before it is sent, so none goes over."""

    def __init__(self, dollars: Budget, max_calls: int) -> None:
        self._dollars = dollars
        self._max_calls = max_calls
        self.calls = 0

    def add(self, endpoint: str, usd: float | None) -> None:
        self._dollars.add(endpoint, usd)

    async def check(self, job: Job, endpoint: str, model: Model) -> None:
        await self._dollars.check(job, endpoint, model)
        if self.calls >= self._max_calls:
            job.pause(f"The tuning has made its {self._max_calls:,} calls. Raise its limit on calls.")
        self.calls += 1


def affordable_rounds(job: Job, order: TuningOrder, rubric: Rubric, split: Split) -> int:
    """Calls for the grade are set aside first, as if no vote were cached."""
    learning, held_out = (_calls_for(part, rubric) for part in (split.learning, split.held_out))
    each_round, fixed = 1 + learning, learning + 2 * held_out
    if order.max_calls < fixed + each_round:
        job.pause(
            f"One round and its grade take up to {fixed + each_round:,} calls, and the tuning may make "
            f"{order.max_calls:,}. Raise its limit on calls."
        )
    return min(order.rounds, (order.max_calls - fixed) // each_round)


def _calls_for(examples: list[Example], rubric: Rubric) -> int:
    if rubric.scope == EACH_TURN:
        return sum(each.turns for each in examples)
    return len(examples) * (2 if rubric.mode == PAIRWISE else 1)
