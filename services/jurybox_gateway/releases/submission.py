"""All that is submitted for a release: the candidate's submission, with the baseline's beside it."""

from collections.abc import Callable, Iterator

from jurybox.errors import ConflictError, InputError
from jurybox.suite.policy import BASELINE, CANDIDATE, PAIRS, keep_rubrics
from jurybox.suite.settled import PAIRWISE
from jurybox_core.digest import digest
from jurybox_gateway.intake.submission import Submission
from jurybox_gateway.releases.earlier_run import copy_responses, earlier_run
from jurybox_proto.golden_pb2 import Approval
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.service_pb2 import SubmitRunRequest
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suite_pb2 import Target
from jurybox_runtime.store.database import Database

Golden = Callable[[], Iterator[tuple[Record, Approval.ValueType, int]]]


class ReleaseSubmission(Submission):
    def __init__(
        self, spec: RunSpec, golden: Golden, database: Database, project: str, *, fresh: bool
    ) -> None:
        super().__init__(spec, golden(), fresh=fresh)
        self._database, self._project = database, project
        of_baseline = RunSpec()
        of_baseline.CopyFrom(spec)
        of_baseline.target = spec.release.baseline
        self.baseline = Submission(of_baseline, golden(), fresh=fresh)
        has_pairs = any(rubric.mode == PAIRWISE for rubric in spec.suite.rubrics)
        self.roles = [BASELINE, CANDIDATE, *[PAIRS] * has_pairs]

    def add(self, part: SubmitRunRequest) -> None:
        self.baseline.add(SubmitRunRequest(cases=part.cases, recorded=part.baseline_recorded, last=part.last))
        super().add(part)

    def finish(self) -> None:
        super().finish()
        self.baseline.finish()
        mine, theirs = self.cases, self.baseline.cases
        if len(mine) != len(theirs) or any(a.record != b.record for a, b in zip(mine, theirs, strict=True)):
            raise ConflictError(
                "The golden set changed while the release was being submitted. Start it again."
            )
        if self.spec.release.baseline_run:
            self._copy_earlier_run()
        order = self.spec.release
        self.identity = digest(self.identity, self.baseline.identity, order.baseline_run, order.policy)
        self.digest = digest(self.digest, self.identity)

    def close(self) -> None:
        super().close()
        self.baseline.close()

    def spec_of(self, role: str) -> RunSpec:
        """The ordinary run that plays that part."""
        spec = RunSpec()
        spec.CopyFrom(self.spec)
        spec.ClearField("release")
        suite, order = spec.suite, self.spec.release
        suite.ClearField("release")  # the release applies the policy
        keep_rubrics(suite, pairwise=role == PAIRS)
        if role == PAIRS:
            suite.ClearField("checks")
        elif role == BASELINE:
            spec.target = order.baseline
            if order.baseline_run:
                suite.targets[spec.target].CopyFrom(Target(recorded=f"run {order.baseline_run}"))
        return spec

    def cases_of(self, role: str) -> Iterator[Case]:
        for case in self.baseline.cases if role == BASELINE else self.cases:
            if role == PAIRS:
                case.ClearField("recorded")
            yield case

    def _copy_earlier_run(self) -> None:
        order, cases = self.spec.release, self.baseline.cases
        with self._database.reading() as connection:
            run = earlier_run(connection, self._project, order.baseline_run, self.spec.suite.name)
            found = copy_responses(connection, self._project, run, cases)
        if not found:
            raise InputError(f"Run {order.baseline_run} has a response for none of these cases.")
        order.baseline, order.baseline_run = run.target, run.id
        self.spec.notes.append(
            f"The baseline is run {run.id}, which answered {found:,} of the {len(cases):,} cases."
        )
