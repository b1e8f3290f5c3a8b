"""Production traffic among a run's recorded responses, which brings its own cases."""

from jurybox.errors import InputError
from jurybox.suite.policy import leave_out_rubrics
from jurybox.traffic.using import ONLY_TRAFFIC, SKIPPED
from jurybox_gateway.intake import rows
from jurybox_gateway.intake.cases import Cases
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec

MOST_NOTES, NOTE_CHARACTERS = 5, 2000


class Traffic:
    def __init__(self, spec: RunSpec, cases: Cases) -> None:
        self._spec = spec
        self._cases = cases
        self._has_references = False
        self.found = False
        self.notes: list[str] = []

    def add(self, record: Record) -> None:
        self.found = True
        self._has_references |= bool(record.reference.strip())
        if (skipped := record.fields.pop(SKIPPED, "")) and len(self.notes) < MOST_NOTES:
            self.notes.append(f"Not all that was logged was imported. {skipped[:NOTE_CHARACTERS]}")
        if record.id not in self._cases:
            self._cases.add(record)
        if ONLY_TRAFFIC not in self._spec.select.conditions:
            self._spec.select.conditions.append(ONLY_TRAFFIC)

    def leave_out_rubrics(self) -> list[str]:
        """Logs hold no references, and the suite's other rubrics can still be scored."""
        suite = self._spec.suite
        if not self.found or self._has_references or not (names := rows.rubrics_that_need_a_reference(suite)):
            return []
        leave_out_rubrics(suite, names)
        said = f"Traffic has no references, so this run leaves out {', '.join(names)}."
        if not (suite.rubrics or suite.checks):
            raise InputError(f"{said} That leaves nothing to measure. Add a rubric that needs no reference.")
        self.notes.append(said)
        return names
