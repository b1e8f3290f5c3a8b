"""A submission's labelled responses, for testing the judges."""

from collections import Counter
from collections.abc import Iterator

from jurybox.errors import InputError
from jurybox.records.conversations import is_scenario
from jurybox.suite.settled import NO_LOCALE, rubric_named
from jurybox_gateway.intake import rows
from jurybox_gateway.intake.cases import Cases
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.store.content import item_key

MAX_ROWS = 200_000


class CalibrationRows:
    def __init__(self, suite: Suite, cases: Cases) -> None:
        self._suite = suite
        self._cases = cases
        self.spool = Spool(Record)
        self._other_rubrics: dict[str, str] = {}
        self._other_locales: Counter[str] = Counter()

    def add(self, row: Record) -> None:
        rows.check_row(row)
        if not rows.is_labelled(row):
            return
        try:
            rubric = rubric_named(self._suite, row.rubric)
        except InputError as error:
            if not row.rubric:
                raise
            # One file may serve several suites.
            self._other_rubrics.setdefault(row.rubric, f"{row.place}: {error}")
            return
        if not (rows.has_response(row) or row.tool_calls):
            raise InputError("the row has a label and no response. A label belongs to a response's text.")
        if len(self.spool) == MAX_ROWS:
            raise InputError(f"a calibration file has at most {MAX_ROWS:,} labelled rows.")
        row.rubric = rubric.name
        rows.spell_labels(row, rubric)
        row.ClearField("judges")
        row.ClearField("orders")
        self.spool.append(row)

    def finished(self) -> Iterator[Record]:
        """Each row as it is to be stored, once the cases are finished."""
        if self._other_rubrics and not len(self.spool):
            raise InputError(next(iter(self._other_rubrics.values())))
        needy = rows.rubrics_that_need_a_reference(self._suite)
        given: dict[tuple[str, str, str], tuple[str, str]] = {}
        for row in self.spool:
            with rows.at(row.place):
                self._complete(row)
                if row.rubric in needy and not row.reference.strip():
                    raise InputError(f"the row has no reference, which the rubric {row.rubric} needs.")
                item = item_key(row)
                for reviewer, label in row.human.items():
                    earlier, place = given.setdefault((row.rubric, item, reviewer), (label, row.place))
                    if earlier != label:
                        raise InputError(
                            f"{reviewer} labels this response {label}, and in {place} {earlier}. Keep one."
                        )
            if self._is_foreign(row.locale):
                self._other_locales[row.locale] += 1
            row.ClearField("place")
            yield row

    def notes(self) -> Iterator[str]:
        if self._other_rubrics:
            names = ", ".join(sorted(self._other_rubrics)[:10])
            yield (
                f"The calibration file's labels for {names} are not used, since the suite has no such rubric."
            )
        for locale, count in sorted(self._other_locales.items())[:10]:
            yield (
                f"{count} rows of the calibration file are not used: they are in {locale}, "
                "and the cases are in "
                f"{', '.join(sorted(self._cases.locales))}. `pool_locales: "
                "true` tests judges on all locales together."
            )

    def _is_foreign(self, locale: str) -> bool:
        locales = self._cases.locales
        return bool(locales) and locale not in locales and not self._suite.pool_locales

    def _complete(self, row: Record) -> None:
        """What a row leaves out is taken from the case that it answers."""
        if not (row.locale and row.reference and row.context and (row.all_turns or not row.history)):
            for position in self._cases.matching(row)[:1]:
                case = self._cases.spool[position].record
                row.locale, row.reference = row.locale or case.locale, row.reference or case.reference
                row.context.extend([] if row.context else case.context)
                row.history.extend([] if row.history else case.history)
                row.all_turns |= is_scenario(case)
        if not row.locale and len(self._cases.locales) == 1:
            (row.locale,) = self._cases.locales
        row.locale = row.locale or rows.default_locale(self._suite)
        if row.locale == NO_LOCALE and self._is_foreign(NO_LOCALE):
            raise InputError("the row has no locale, and the cases have several. Add its locale.")
