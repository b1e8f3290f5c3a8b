"""What one report settled: its checks, and who may judge each rubric in each locale."""

import time
from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import Connection

from jurybox.suite.settled import NO_LOCALE, PAIRWISE, gate_locale
from jurybox_gateway.intake.rows import default_locale
from jurybox_gateway.items import read_report
from jurybox_gateway.scoring.errors import jury_errors
from jurybox_proto import score_pb2 as api
from jurybox_proto.bus_pb2 import Plan
from jurybox_proto.report_pb2 import Report
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.judges import TEST_LIFETIME_SECONDS
from jurybox_runtime.store.content import model_key
from jurybox_runtime.store.pinned import read_plan
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey

RETEST = "Run the suite again, or calibrate its judges."
# After this long the provider is asked again, in case the tested model is back.
CHANGE_REMEMBERED_SECONDS = 60

Objection = tuple[api.ScoreStatus.ValueType, str]


@dataclass(frozen=True)
class Jury:
    panel: list[str]
    errors: api.JuryErrors


@dataclass
class Seated:
    key: RevisionKey
    spec: RunSpec
    plan: Plan
    report: Report
    juries: dict[tuple[str, str], Jury]
    # For each model that another has replaced: the reason to give, and when that was found.
    changes: dict[str, tuple[str, float]] = field(default_factory=dict)

    @classmethod
    def read(cls, connection: Connection, key: RevisionKey) -> "Seated":
        spec = read_revision(connection, key).spec
        plan = read_plan(connection, key)
        juries = {
            (each.rubric, each.locale): Jury(
                list(each.panel), jury_errors(connection, key, spec.suite, plan, each)
            )
            for each in plan.seatings
        }
        return cls(key, spec, plan, read_report(connection, key.project, key.run, key.revision), juries)

    def rubrics_for(self, *, pair: bool) -> list[Rubric]:
        return [rubric for rubric in self.spec.suite.rubrics if (rubric.mode == PAIRWISE) == pair]

    def takes(self, *, pair: bool) -> bool:
        only_checks = self.spec.suite.checks and not (pair or self.spec.pairs_of)
        return bool(self.rubrics_for(pair=pair) or only_checks)

    def locales(self) -> list[str]:
        return sorted({result.locale for result in self.report.rubrics})

    def locale_of(self, stated: str) -> str:
        """A record that states none is in the suite's only locale, or else in the report's."""
        locale, tested = stated or default_locale(self.spec.suite), self.locales()
        return tested[0] if locale == NO_LOCALE and not stated and len(tested) == 1 else locale

    def knows(self, locale: str) -> bool:
        """Pooled judges serve all of the suite's locales, but not a language that it never met."""
        suite = self.spec.suite
        return locale in self.locales() or (suite.pool_locales and locale in suite.application.locales)

    def jury(self, rubric: str, locale: str) -> Jury | None:
        return self.juries.get((rubric, gate_locale(self.spec.suite, locale))) if self.knows(locale) else None

    def objection(self, rubric: str, locale: str, current_epochs: Collection[str]) -> Objection | None:
        """Why the gate lets no jury give a label."""
        if not self.knows(locale):
            return api.SCORE_STATUS_UNKNOWN_LOCALE, (
                f"The judges were tested in {', '.join(self.locales())}, and not in {locale}. "
                "State one of those, or run the suite with cases and labels in this locale."
            )
        if (jury := self.jury(rubric, locale)) is None:
            results = [result for result in self.report.rubrics if result.name == rubric]
            reasons = [result.withheld_reason for result in results if result.locale == locale]
            return api.SCORE_STATUS_WITHHELD, "".join(reasons) or "That run seated no jury for this rubric."
        if self.report.create_time.seconds < time.time() - TEST_LIFETIME_SECONDS:
            return api.SCORE_STATUS_TEST_EXPIRED, f"The judges were tested over 30 days ago. {RETEST}"
        for name in jury.panel:
            if not (model := self.model_of(name)):
                continue
            if self.plan.epochs[model].id not in current_epochs:
                return api.SCORE_STATUS_TEST_EXPIRED, (
                    f"The test of {name} is 30 days old, or a later run has replaced it. {RETEST}"
                )
            reason, since = self.changes.get(model, ("", 0.0))
            if since > time.time() - CHANGE_REMEMBERED_SECONDS:
                return api.SCORE_STATUS_MODEL_CHANGED, reason
        return None

    def note_change(self, judge: str) -> Objection:
        tested = ", ".join(self.plan.epochs[self.model_of(judge)].served_models)
        reason = (
            f"The provider of {judge} now reports another model than {tested}, which was tested. "
            "Run the suite on new responses, which tests the new model."
        )
        self.changes[self.model_of(judge)] = reason, time.time()
        return api.SCORE_STATUS_MODEL_CHANGED, reason

    def model_of(self, judge: str) -> str:
        """Empty for a heuristic."""
        entry = self.spec.suite.judges[judge].model
        return entry and model_key(self.spec.suite.models[entry])
