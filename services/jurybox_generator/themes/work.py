"""An order for themes, or for cases that are made of one."""

from functools import cached_property

from jurybox_generator.themes.grouping import GroupingWork
from jurybox_generator.themes.new_cases import TaggingWork, ThemeCaseWork
from jurybox_generator.work import OrderWork
from jurybox_runtime.work.job import Job


class ThemesWork(GroupingWork):
    async def do(self, job: Job) -> None:
        if self.spec.order.themes.HasField("cases"):
            await self._case_work.do(job)
        else:
            await super().do(job)

    @cached_property
    def _case_work(self) -> OrderWork:
        work = TaggingWork if self.spec.order.themes.without_model else ThemeCaseWork
        return work(self.database, self.callers, self.revision)
