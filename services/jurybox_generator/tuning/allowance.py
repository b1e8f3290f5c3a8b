"""A tuning's budget of calls, on top of its budget of dollars."""

from jurybox_proto.suite_pb2 import Model
from jurybox_runtime.calls.budget import Budget
from jurybox_runtime.work.job import Job


class Allowance(Budget):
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
            job.pause(f"The tuning has made its {self._max_calls:,} calls. Allow it more.")
        self.calls += 1
