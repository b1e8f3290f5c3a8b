"""One pass over a release's cases, a page at a time, that sets each version's findings side by side."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import Connection

from jurybox.suite.policy import BASELINE, CANDIDATE
from jurybox.suite.policy import PAIRS as PAIRS_RUN
from jurybox_aggregator.minimums import pass_rates
from jurybox_aggregator.releases.juries import jury_sight
from jurybox_aggregator.releases.parts import Page, Part, check_findings
from jurybox_core.digest import digest
from jurybox_core.measures import Finding, Measure, Result, pair_findings
from jurybox_core.policy import CHECK, PAIRS, RUBRIC, Subject
from jurybox_core.vetoes import Veto, veto_of
from jurybox_runtime.store.content import item_key
from jurybox_runtime.store.rows import Outline, all_rows, outline_pages

NEWLY_FAILING, NEWLY_FIXED = "newly_failing", "newly_fixed"
# Of each kind, for each rubric or check and locale.
MOST_VETOES_SHOWN, MOST_CHANGES_SHOWN = 50, 10
_CHANGES = {(Result.PASSED, Result.FAILED): NEWLY_FAILING, (Result.FAILED, Result.PASSED): NEWLY_FIXED}
_UNDECIDED = Finding(Result.UNDECIDED)


class Example(NamedTuple):
    kind: str
    subject: Subject
    position: int
    before: Finding
    after: Finding


class Gathering:
    def __init__(self, connection: Connection, parts: Mapping[str, Part]) -> None:
        self._parts = parts
        self._suite = suite = parts[CANDIDATE].spec.suite
        self._vetoes = {(CHECK, check.name) for check in suite.checks if check.veto}
        self._vetoes |= {(RUBRIC, rubric.name) for rubric in suite.rubrics if rubric.veto}
        self.measures = {
            subject: self._measure(part, subject, rate)
            for role, part in parts.items()
            if role != BASELINE
            for subject, rate in pass_rates(part.report).items()
        }
        self.vetoes: Counter[tuple[Subject, Veto]] = Counter()
        self.kinds: Counter[tuple[str, Subject]] = Counter()
        self.examples: list[Example] = []
        # The positions of the cases that changed, and lack a label in some version.
        self.unsettled: dict[Subject, list[int]] = defaultdict(list)
        repeats = _repeats(connection, parts[CANDIDATE])
        for outlines in zip(
            *(outline_pages(connection, part.key.of_run) for part in parts.values()), strict=True
        ):
            pages = {
                role: Page(connection, parts[role], each) for role, each in zip(parts, outlines, strict=True)
            }
            for index, (old, new) in enumerate(zip(*outlines[:2], strict=True)):
                answered = bool(old.item and new.item)
                for subject, before, after in self._findings(pages, index, old, new):
                    repeat_of = repeats.get(new.position)
                    if self.measures[subject].add(before, after, repeat_of, answered=answered):
                        self.unsettled[subject].append(new.position)
                    self._note(subject, new.position, before, after)

    def _measure(self, part: Part, subject: Subject, rate: float | None) -> Measure:
        if subject.kind == CHECK:
            return Measure(subject, rate)
        return Measure(subject, rate, *jury_sight(part.trials.of(subject.name, subject.locale)))

    def _findings(
        self, pages: Mapping[str, Page], index: int, old: Outline, new: Outline
    ) -> Iterator[tuple[Subject, Finding, Finding]]:
        before, after = check_findings(old), check_findings(new)
        for name in (check.name for check in self._suite.checks):
            yield Subject(CHECK, name, new.locale), before.get(name, _UNDECIDED), after.get(name, _UNDECIDED)
        for name in (rubric.name for rubric in self._suite.rubrics):
            panel = self._parts[CANDIDATE].trials.of(name, new.locale).gate.panel
            findings = pages[BASELINE].finding(old, name, panel), pages[CANDIDATE].finding(new, name, panel)
            yield Subject(RUBRIC, name, new.locale), *findings
        if pairs := self._parts.get(PAIRS_RUN):
            page = pages[PAIRS_RUN]
            for name in (rubric.name for rubric in pairs.spec.suite.rubrics):
                pair = page.finding(page.outlines[index], name, pairs.trials.of(name, new.locale).gate.panel)
                yield Subject(PAIRS, name, new.locale), *pair_findings(pair, old.stopped, new.stopped)

    def _note(self, subject: Subject, position: int, before: Finding, after: Finding) -> None:
        veto = veto_of(before, after) if subject[:2] in self._vetoes else None
        if veto:
            self.vetoes[Subject(subject.kind, subject.name), veto] += 1
        if kind := veto or _CHANGES.get((before.result, after.result)):
            self.kinds[kind, subject] += 1
            if self.kinds[kind, subject] <= (MOST_VETOES_SHOWN if veto else MOST_CHANGES_SHOWN):
                self.examples.append(Example(kind, subject, position, before, after))


def _repeats(connection: Connection, part: Part) -> dict[int, int]:
    """For each case that the run asks more than once or in several turns, the position of its first row."""
    firsts: dict[str, int] = {}
    repeats: dict[int, int] = {}
    for row in all_rows(connection, part.key.of_run):
        position = row.outline.position
        case = row.outline.conversation or item_key(row.case.record)
        first = firsts.setdefault(digest(row.outline.locale, case), position)
        if first != position:
            repeats |= {first: first, position: first}
    return repeats
