"""Why the target or a judge gave no answer, in the endpoint's own words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, func, select

from jurybox_proto.item_pb2 import FAILURE_CAUSE_REJECTED, FAILURE_CAUSE_UNAVAILABLE, Vote
from jurybox_runtime.store.rows import read_rows
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.judge_runner import votes


@dataclass(frozen=True)
class SilentJudge:
    """One that gave no vote on most of what it was asked under a rubric."""

    name: str
    asked: int
    given: int
    first: Vote

    def __str__(self) -> str:
        return (
            f"{self.name} gave no vote on {self.asked - self.given} of {self.asked} items. The first: "
            f"{self.first.failure.message}"
        )


@dataclass(frozen=True)
class Troubles:
    # Why the first unanswered case has no response.
    target: str
    # For each rubric, every judge that was asked: the silent ones, and None for the others.
    judges: dict[str, list[SilentJudge | None]]

    def no_judge_answers(self, rubric: str, *, before_labelling: bool) -> str:
        """A reason to pause, when no judge of the rubric gave a single vote. Labels cannot mend that.

        Once the sample is labelled, only calls that never got through hold the run up.
        """
        judges, faults = self.judges.get(rubric, []), (FAILURE_CAUSE_REJECTED, FAILURE_CAUSE_UNAVAILABLE)
        silent = [judge for judge in judges if judge and not judge.given]
        if (
            silent
            and len(silent) == len(judges)
            and (before_labelling or all(each.first.failure.cause in faults for each in silent))
        ):
            return f"No judge of {rubric} gave any vote. The judge {silent[0]}"
        return ""

    def notes(self, state_reason: str) -> Iterator[str]:
        for rubric, judges in self.judges.items():
            yield from (
                f"Under {rubric}, the judge {judge}"
                for judge in judges
                if judge and str(judge) not in state_reason
            )


def find_troubles(connection: Connection, key: RevisionKey, first_unanswered: int | None) -> Troubles:
    rows = read_rows(connection, key.of_run, [] if first_unanswered is None else [first_unanswered])
    judges: dict[str, list[SilentJudge | None]] = {}
    totals: Any = select(votes.c.rubric, votes.c.judge, func.count(), func.count(votes.c.label)).where(
        key.owns(votes)
    )
    for rubric, judge, asked, given in connection.execute(
        totals.group_by(*votes.c["rubric", "judge"]).order_by(*votes.c["rubric", "judge"])
    ).all():
        silent = None
        if 2 * given < asked:
            failed = select(votes.c.body).where(
                key.owns(votes), votes.c.rubric == rubric, votes.c.judge == judge, votes.c.label.is_(None)
            )
            first = connection.execute(failed.order_by(votes.c.slot).limit(1)).scalar_one()
            silent = SilentJudge(judge, asked, given, Vote.FromString(first))
        judges.setdefault(rubric, []).append(silent)
    return Troubles("".join(row.response.failure.message for row in rows if row.response), judges)
