"""All that is submitted for one run."""

from collections.abc import Callable, Iterable

from jurybox.errors import InputError
from jurybox_core.digest import Digest, digest
from jurybox_gateway.intake import rows
from jurybox_gateway.intake.calibration import CalibrationRows
from jurybox_gateway.intake.cases import Cases
from jurybox_gateway.intake.knowledge import Knowledge
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.service_pb2 import SubmitRunRequest
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suite_pb2 import HttpTarget, Model, Target
from jurybox_runtime.store.content import message_digest

# These change how a target is called, and not what it answers.
_PACE_SETTINGS = ("concurrency", "requests_per_minute", "timeout_seconds")


class Submission:
    def __init__(self, spec: RunSpec, *, fresh: bool) -> None:
        self.spec = spec
        self.fresh = fresh
        self.cases = Spool(Case)
        self.calibration = Spool(Record)
        self.knowledge = Knowledge()
        self.cases_digest = self.identity = self.digest = ""
        self._cases = Cases(spec)
        self._calibration = CalibrationRows(spec.suite, self._cases)
        self._counts = dict.fromkeys(("cases", "recorded", "calibration"), 0)
        self._answers = 0

    def add(self, part: SubmitRunRequest) -> None:
        for document in part.documents:
            self.knowledge.add(document)
        self._add_each("cases", part.cases, self._cases.add)
        self._add_each("recorded", part.recorded, self._add_recorded)
        self._add_each("calibration", part.calibration, self._calibration.add)

    def finish(self) -> None:
        spec = self.spec
        if not (len(self._cases.spool) or spec.calibrate_only):
            raise InputError("There are no cases. The file needs at least one row with an input.")
        target = spec.suite.targets.get(spec.target, Target())
        if target.recorded and not self._answers:
            raise InputError(
                f"{target.recorded} has a response for none of the cases. Rows match by id, or else by input."
            )
        cases, calibration = Digest(), Digest()
        for case in self._cases.finished():
            self.cases.append(case)
            cases.add(case.SerializeToString(deterministic=True))
        for row in self._calibration.finished():
            self.calibration.append(row)
            calibration.add(row.SerializeToString(deterministic=True))
        self._finish_spec()
        self.cases_digest = cases.hex()
        self.identity = digest(spec.suite.name, spec.target, _target_digest(spec, target), self.cases_digest)
        self.digest = digest(self.identity, message_digest(spec), calibration.hex())

    def close(self) -> None:
        for spool in self.cases, self.calibration, self._cases.spool, self._calibration.spool:
            spool.close()

    def _add_each(self, kind: str, records: Iterable[Record], add: Callable[[Record], None]) -> None:
        for record in records:
            self._counts[kind] += 1
            record.place = record.place or f"{kind}, record {self._counts[kind]}"
            with rows.at(record.place):
                add(record)

    def _add_recorded(self, record: Record) -> None:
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
        elif self._cases.labelled_rows and not len(self.calibration):
            spec.notes.append(
                "Labels beside the cases or responses are not used. Name their file as `calibration:`."
            )
        spec.knowledge = self.knowledge.digest()
        spec.notes.extend([*self._calibration.notes(), *self.knowledge.warnings])


def _target_digest(spec: RunSpec, target: Target) -> str:
    settings, model = Target(), Model()
    settings.CopyFrom(target)
    model.CopyFrom(spec.suite.models.get(target.model, Model()))
    entries: list[Model | HttpTarget] = [model, settings.http] if target.HasField("http") else [model]
    for entry in entries:
        for name in _PACE_SETTINGS:
            entry.ClearField(name)  # type: ignore[arg-type]
    model.ClearField("price")
    model.ClearField("api_key_env")
    if target.start:
        settings.ClearField("port")
    return message_digest(settings, model)
