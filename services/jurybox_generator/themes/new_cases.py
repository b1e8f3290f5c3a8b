"""A theme as cases for the golden set: new ones that stress the same weakness, or else its own."""

from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice
from typing import Any

from sqlalchemy import Connection

from jurybox.records.conversations import is_scenario
from jurybox.suite.case_plan import DEFAULT_LOCALE
from jurybox.traffic import as_case
from jurybox_core.digest import digest
from jurybox_generator import golden, queries
from jurybox_generator.cases import CaseWork
from jurybox_generator.held import CHARACTERS_SHOWN, HeldQuestions
from jurybox_proto.generation_pb2 import Draft, Generation, PlannedCase
from jurybox_proto.golden_pb2 import APPROVAL_PENDING, ENTRY_KIND_CASE, GoldenEntry
from jurybox_proto.record_pb2 import Passage, Record
from jurybox_proto.suite_pb2 import Persona
from jurybox_proto.themes_pb2 import Theme, ThemeFailure, Themes, ThemesOrder
from jurybox_runtime.store.drafts import DraftState, read_generation
from jurybox_runtime.store.knowledge import index_of
from jurybox_runtime.store.rows import read_revision, read_rows
from jurybox_runtime.store.statements import RevisionKey, RunKey
from jurybox_runtime.work.job import Job

USUAL_COUNT = 10
_ANYONE = Persona(
    name="A user", background="Someone like the writer of the first question that is asked already."
)
_TAG_PREFIX = "fix-"


class _FromTheme(CaseWork):
    """Once it has read its theme, it goes on as an order for cases on the knowledge of the theme's run."""

    _order: ThemesOrder
    _theme: Theme
    _of_an_audit: bool
    _failing: list[tuple[ThemeFailure, Record]] | None = None

    async def do(self, job: Job) -> None:
        if self._failing is None:
            await self.database.read(self._read_theme)
        await super().do(job)

    def deliver(self, connection: Connection, generation: Generation, written: list[Draft]) -> None:
        super().deliver(connection, generation, written)
        self._name_source(generation)

    def _name_source(self, generation: Generation) -> None:
        order = self._order
        generation.themes.CopyFrom(Themes(run_id=order.run_id, revision=order.revision, tag=self._theme.tag))

    def _read_theme(self, connection: Connection) -> None:
        order = self._order = self.revision.spec.order.themes
        key = RevisionKey(self.run.project, order.run_id, order.revision)
        themes = read_generation(connection, RunKey(key.project, order.cases.order_id)).themes
        self._theme = themes.themes[order.cases.theme - 1]
        # The typical ones first, and the rest in an order that favours no part of the run.
        shuffled = sorted(self._theme.failures, key=lambda failure: digest(str(failure.position)))
        failures = {failure.position: failure for failure in (*self._theme.examples, *shuffled)}
        source = read_revision(connection, key).spec
        self._of_an_audit, rows = source.audit, read_rows(connection, key.of_run, failures)
        cases = {row.outline.position: as_case(row.case.record, self.suite) for row in rows}
        spec = type(self.spec)(suite=self.suite, knowledge=source.knowledge)
        spec.order.cases.scenarios = 2 * sum(map(is_scenario, cases.values())) > len(cases)
        self.spec, self._failing = spec, [(failure, cases[at]) for at, failure in failures.items()]


class TaggingWork(_FromTheme):
    """A failing case keeps its id, so that no run asks it twice."""

    async def prepare(self, job: Job, generation: Generation) -> Iterable[tuple[DraftState, Draft]]:
        drafts = []
        for _, case in (self._failing or [])[: self._order.cases.count or None]:
            draft = Draft(record=case, plan=PlannedCase(locale=case.locale))
            if self._of_an_audit:  # whose ids may be those of other cases of the suite
                draft.record.id = f"{case.id}-{self._theme.tag}"
            for name in "place", "rubric":
                draft.record.ClearField(name)
            drafts.append((DraftState.ACCEPTED, draft))
        return drafts

    def deliver(self, connection: Connection, generation: Generation, written: list[Draft]) -> None:
        entries = self._tagged(connection, [draft.record for draft in written])
        generation.version = golden.change(connection, self._golden, self.run.run, entries).version
        self._name_source(generation)

    def _tagged(self, connection: Connection, cases: list[Record]) -> Iterator[GoldenEntry]:
        """One that the golden set has already stays as it is, but for the tag."""
        known = self._golden.named(connection, ENTRY_KIND_CASE, [case.id for case in cases])
        for case in cases:
            _, entry = known.get(case.id, (0, GoldenEntry(record=case, approval=APPROVAL_PENDING)))
            entry.record.tags[:] = dict.fromkeys([*entry.record.tags, self._theme.tag])
            yield entry


class ThemeCaseWork(_FromTheme):
    """Each new case takes its section and slices from one of the failing cases, in turn."""

    prompt = "theme_cases.txt"

    async def prepare(self, job: Job, generation: Generation) -> Iterable[tuple[DraftState, Draft]]:
        return await self.database.read(self._planned_drafts, generation)

    def sieve(self, connection: Connection, written: list[Draft]) -> Callable[[Draft], str | None]:
        objection = super().sieve(connection, written)
        cases = {failure.position: case for failure, case in self._failing or []}

        def tagging(draft: Draft) -> str | None:
            draft.record.tags[:] = self._tags(cases[draft.failure.position])
            if draft.plan.persona == _ANYONE.name:
                draft.record.fields.pop("persona", None)
            return objection(draft)

        return tagging

    def _tags(self, case: Record) -> list[str]:
        return [*(tag for tag in case.tags if not tag.startswith(_TAG_PREFIX)), self._theme.tag]

    def _held(self, connection: Connection) -> Iterator[Record]:
        yield from super()._held(connection)
        yield from queries.uploaded_cases(connection, RunKey(self.run.project, self._order.run_id))

    def _planned_drafts(
        self, connection: Connection, generation: Generation
    ) -> list[tuple[DraftState, Draft]]:
        personas, held = self._personas(connection), HeldQuestions(self._held(connection))
        source_of, drafts = self._source_finder(connection), list[tuple[DraftState, Draft]]()
        for failure, case in islice(cycle(self._failing or []), self._order.cases.count or USUAL_COUNT):
            source, fields = source_of(case), case.fields
            plan = PlannedCase(
                persona=fields["persona"] if fields.get("persona") in personas else _ANYONE.name,
                type=fields.get("type", ""),
                scope="in_kb" if source else "out_of_kb",
                style=fields.get("style") or ("brief", "detailed")[len(drafts) % 2],
                locale=DEFAULT_LOCALE if case.locale in ("", "und") else case.locale,
                edge=fields.get("edge", ""),
            )
            draft = Draft(plan=plan, source=source, failure=failure)
            held.show_to(draft)
            draft.held[:] = dict.fromkeys([case.input[:CHARACTERS_SHOWN], *draft.held])
            drafts.append((DraftState.OPEN, draft))
        return sorted(drafts, key=lambda entry: entry[1].plan.locale)

    def _source_finder(self, connection: Connection) -> Callable[[Record], Passage | None]:
        passages = self._handbook(connection).passages
        by_id, index = {passage.id: passage for passage in passages}, index_of(passages)

        def source_of(case: Record) -> Passage | None:
            """The passage that it names or has, or else the one that best fits its question and reference."""
            if case.fields.get("scope") == "out_of_kb":
                return None
            fitting = (passages[number] for number in index.search(f"{case.input}\n{case.reference}", 1))
            return next(
                filter(None, [by_id.get(case.fields.get("source", "")), *case.context, *fitting]), None
            )

        return source_of

    def _personas(self, connection: Connection) -> dict[str, Persona]:
        known = self._golden.personas_to_write_for(connection, self.suite)
        return {persona.name: persona for persona in (_ANYONE, *known)}

    def _read_background(self, connection: Connection) -> dict[str, Any]:
        return super()._read_background(connection) | {
            "personas": self._personas(connection),
            "theme": self._theme,
        }
