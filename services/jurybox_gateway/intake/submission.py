"""All that is submitted for one run."""

from collections.abc import Callable, Iterable, Iterator

from jurybox.errors import InputError
from jurybox.references import CurrentPassages
from jurybox.suite.case_plan import check_order
from jurybox.suite.policy import keep_rubrics
from jurybox.suite.settled import PAIRWISE
from jurybox.traffic import is_traffic
from jurybox_core.digest import Digest, digest
from jurybox_gateway.intake import rows
from jurybox_gateway.intake.calibration import CalibrationRows
from jurybox_gateway.intake.cases import Cases
from jurybox_gateway.intake.golden_cases import GoldenCases, some_ids
from jurybox_gateway.intake.identity import identity, kind_of
from jurybox_gateway.intake.knowledge import Knowledge
from jurybox_gateway.intake.spool import Spool
from jurybox_gateway.intake.traffic import Traffic
from jurybox_proto.golden_pb2 import Approval
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RUN_KIND_AUDIT, RUN_KIND_EVALUATION, RUN_KIND_RELEASE, RunSpec
from jurybox_proto.service_pb2 import SubmitRunRequest
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suite_pb2 import Target
from jurybox_runtime.store.content import message_digest


class Submission:
    def __init__(
        self, spec: RunSpec, golden: Iterator[tuple[Record, Approval.ValueType, int]], *, fresh: bool
    ) -> None:
        self.spec = spec
        self.kind = kind_of(spec)
        self.fresh = fresh
        self._tests_a_target = self.kind in (RUN_KIND_EVALUATION, RUN_KIND_RELEASE)
        self.cases = Spool(Case)
        self.calibration = Spool(Record)
        self.knowledge = Knowledge()
        self.cases_digest = self.identity = self.digest = ""
        self._cases = Cases(spec)
        self._calibration = CalibrationRows(spec.suite, self._cases)
        self._counts = dict.fromkeys(("cases", "recorded", "calibration"), 0)
        self._answers = 0
        self._golden = GoldenCases(golden if self._tests_a_target else iter(()))
        self._traffic = Traffic(spec, self._cases)
        self._stale: list[str] = []

    def add(self, part: SubmitRunRequest) -> None:
        for document in part.documents:
            self.knowledge.add(document)
        self._add_each("cases", part.cases, self._cases.add)
        if part.recorded or part.calibration or part.last:
            self._golden.join(self._cases)
        self._add_each("recorded", part.recorded, self._add_recorded)
        self._add_each("calibration", part.calibration, self._calibration.add)

    def finish(self) -> None:
        spec = self.spec
        self._check_enough()
        target = spec.suite.targets.get(spec.target, Target())
        if target.recorded and not self._answers:
            raise InputError(
                f"{target.recorded} has a response for none of the cases. Rows match by id, or else by input."
            )
        left_out = self._traffic.leave_out_rubrics()
        cases, calibration = Digest(), Digest()
        passages = CurrentPassages(self.knowledge.passages if self._tests_a_target else ())
        for case in self._cases.finished():
            if case.record.id in self._golden.rejected:
                continue
            if passages.is_stale(case.record):
                self._stale.append(case.record.id)
            if not spec.calibrate_only:  # there, cases only fill in what labelled rows leave out
                self.cases.append(case)
            cases.add(case.SerializeToString(deterministic=True))
        if spec.select.conditions and not len(self.cases):
            raise InputError(
                f"None of the {len(self._cases.spool):,} cases is selected. Check --tag, "
                "--locale and --where."
            )
        left_out += self._leave_out_pairs() if self.kind == RUN_KIND_EVALUATION or spec.revises else []
        for row in self._calibration.finished():
            if row.rubric not in left_out:
                self.calibration.append(row)
                calibration.add(row.SerializeToString(deterministic=True))
        self._finish_spec()
        self.cases_digest = cases.hex()
        self.identity = identity(spec, self.cases_digest)
        self.digest = digest(self.identity, message_digest(spec), calibration.hex())

    def close(self) -> None:
        for spool in self.cases, self.calibration, self._cases.spool, self._calibration.spool:
            spool.close()

    def _leave_out_pairs(self) -> list[str]:
        """One target gives no pairs."""
        suite = self.spec.suite
        if names := [rubric.name for rubric in suite.rubrics if rubric.mode == PAIRWISE]:
            keep_rubrics(suite, pairwise=False)
            said = f"Only a release judges pairs, so this run leaves out {', '.join(names)}."
            if not (suite.rubrics or suite.checks):
                raise InputError(f"{said} That leaves nothing to measure. Use `jurybox release`.")
            self.spec.notes.append(said)
        return names

    def _add_each(self, kind: str, records: Iterable[Record], add: Callable[[Record], None]) -> None:
        for record in records:
            self._counts[kind] += 1
            record.place = record.place or f"{kind}, record {self._counts[kind]}"
            with rows.at(record.place):
                add(record)

    def _check_enough(self) -> None:
        spec = self.spec
        if spec.order.HasField("cases"):
            check_order(spec.suite, spec.order.cases.count, has_knowledge=bool(self.knowledge.passages))
            if not (spec.suite.application.purpose or self.knowledge.passages):
                raise InputError(
                    "There is nothing to write cases from. Add application.purpose, or application.knowledge."
                )
        needs_cases = self._tests_a_target or self.kind == RUN_KIND_AUDIT
        if not needs_cases or len(self._cases.spool) > len(self._golden.rejected):
            return
        if self._golden.pending:
            raise InputError(
                f"No case is approved yet, and {self._golden.pending:,} are pending. "
                "`jurybox cases approve SUITE --all` approves them."
            )
        if self._golden.rejected:
            raise InputError(
                f"The golden set rejects every case of {spec.suite.cases}. "
                "`jurybox cases approve SUITE ID` brings one back."
            )
        advice = (
            "" if spec.audit else " Name a file of them as `cases:`, or write some with `jurybox generate`."
        )
        raise InputError(f"There are no cases. Each is a row with an input.{advice}")

    def _add_recorded(self, record: Record) -> None:
        if is_traffic(record):
            self._traffic.add(record)
        self._answers += self._cases.add_recorded(record)

    def _finish_spec(self) -> None:
        spec = self.spec
        if spec.audit:
            audited = self._cases.audited_rubrics()
            if not (
                self._cases.labelled_rows or spec.suite.checks or any(rubric.judges for rubric in audited)
            ):
                raise InputError(
                    "The rows have no labels and no votes. Add human.NAME and judges.NAME columns."
                )
            spec.suite.ClearField("rubrics")
            spec.suite.rubrics.extend(audited)
        elif self.kind == RUN_KIND_EVALUATION and self._cases.labelled_rows and not len(self.calibration):
            spec.notes.append(
                "Labels beside the cases or responses are not used. Name their file as `calibration:`."
            )
        spec.notes.extend(self._traffic.notes if self._traffic.found else self._golden.notes())
        if self._stale:
            spec.notes.append(
                f"Cases quote a passage that is no longer in the knowledge base ({some_ids(self._stale)}), "
                "so their references may be wrong. `jurybox cases coverage SUITE` lists them."
            )
        spec.knowledge = self.knowledge.digest()
        spec.notes.extend([*self._calibration.notes(), *self.knowledge.warnings])
