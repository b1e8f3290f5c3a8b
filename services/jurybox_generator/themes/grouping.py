"""An order that groups a run's failures. Each failure that a model must place is a draft."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from sqlalchemy import Connection

from jurybox.batches import in_pages
from jurybox.phrases import counted
from jurybox_core.digest import digest
from jurybox_generator import queries
from jurybox_generator.sifting import sent_back
from jurybox_generator.themes.evidence import add_evidence
from jurybox_generator.themes.known_causes import by_known_cause
from jurybox_generator.themes.likeness import by_likeness
from jurybox_generator.themes.replies import MOST_THEMES, OTHER, Naming, Placements
from jurybox_generator.themes.summing import summed_up
from jurybox_generator.themes.survey import Survey, id_of, take_survey
from jurybox_generator.work import OrderWork
from jurybox_proto.generation_pb2 import Draft, Generation
from jurybox_proto.themes_pb2 import Theme, ThemeFailure, Themes
from jurybox_runtime.calls.model import Answer
from jurybox_runtime.store.drafts import DraftState, read_drafts, read_generation
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.rows import Revision, read_revision
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.work.job import Job, finish_all

NAMED_FROM = 40
PLACED_AT_ONCE = 25
TOKENS_PER_THEME, TOKENS_PER_FAILURE = 250, 25


class GroupingWork(OrderWork):
    _known: tuple[Revision, Survey] | None = None

    async def prepare(self, job: Job, generation: Generation) -> Iterable[tuple[DraftState, Draft]]:
        if self.spec.order.themes.without_model or generation.themes.run_id:
            return []
        source, survey = await self.database.read(self._survey)
        _, unexplained = by_known_cause(survey.to_read, source.spec.suite)
        failures = sorted(unexplained, key=lambda failure: digest(id_of(failure)))
        if failures and not generation.HasField("themes"):
            await self._name(job, generation, source, failures[:NAMED_FROM])
        if not generation.themes.themes:  # there is nowhere to place the rest
            return []
        return [(DraftState.OPEN, Draft(failure=failure)) for failure in failures[NAMED_FROM:]]

    async def write(self, job: Job, drafts: dict[int, Draft]) -> None:
        themes = (await self.database.read(read_generation, self.run)).themes
        await finish_all(
            self.probation.attempt(job, partial(self._place, job, themes, some))
            for some in in_pages(drafts.items(), PLACED_AT_ONCE)
        )

    def sieve(self, connection: Connection, written: list[Draft]) -> Callable[[Draft], str | None]:
        self._survey(connection)  # now, so that `deliver` does not read the run while it holds up writers
        return super().sieve(connection, written)

    def deliver(self, connection: Connection, generation: Generation, written: list[Draft]) -> None:
        for name in "wanted", "written", "turned_down", "shortfall":  # these count cases
            generation.ClearField(name)
        if generation.themes.run_id:  # delivered by a try whose outcome was lost
            return
        source, survey = self._survey(connection)
        suite, model = source.spec.suite, generation.themes.model
        groups, unexplained = by_known_cause(survey.to_read, suite)
        groups += _as_placed(generation.themes, written, unexplained) if model else by_likeness(unexplained)
        themes = Themes(run_id=source.key.run, revision=source.key.revision, suite=suite.name, model=model)
        themes.target, themes.cases, themes.undecided = source.spec.target, survey.cases, survey.undecided
        themes.failures, themes.read = survey.failures.total(), len(survey.to_read)
        themes.themes.extend(summed_up(groups, survey))
        generation.themes.CopyFrom(themes)
        if lost := len(read_drafts(connection, self.run, DraftState.GIVEN_UP)):
            generation.notes.append(
                f"The model gave no usable place for {counted(lost, 'failure')}: see Other."
            )

    def _survey(self, connection: Connection) -> tuple[Revision, Survey]:
        if self._known is None:
            order = self.spec.order.themes
            source = read_revision(connection, RevisionKey(self.run.project, order.run_id, order.revision))
            survey = take_survey(connection, source)
            add_evidence(connection, source, survey.to_read)
            self._known = source, survey
        return self._known

    async def _name(
        self, job: Job, generation: Generation, source: Revision, sample: list[ThemeFailure]
    ) -> None:
        def keep(answer: Answer[Naming]) -> list[Entry]:
            if naming := answer.value:
                generation.themes.model, places = self.author.name, naming.placed.in_order()
                generation.themes.themes.extend(
                    Theme(
                        name=" ".join(theme.name.split()),
                        description=theme.description,
                        suggested_fix=theme.fix,
                        basis="model",
                        failures=[
                            each for each, place in zip(sample, places, strict=True) if place == number
                        ],
                    )
                    for number, theme in enumerate(naming.themes, 1)
                )
            return [queries.generation_entry(self.run, generation)]

        failed = {failure.rubric for failure in sample}
        values = {
            "application": self.suite.application,
            "rubrics": [rubric for rubric in source.spec.suite.rubrics if rubric.name in failed],
            "failures": sample,
            "most": MOST_THEMES,
        }
        answer = await self.author.ask(
            job,
            "theme_naming.txt",
            values,
            Naming,
            keep,
            max_tokens=MOST_THEMES * TOKENS_PER_THEME + TOKENS_PER_FAILURE * len(sample),
            fault_in=lambda reply: reply.fault(len(sample)),
        )
        self.author.insist(job, answer, "themes")

    async def _place(self, job: Job, themes: Themes, drafts: list[tuple[int, Draft]]) -> str | None:
        """Returns why nothing was placed, if so."""

        def keep(answer: Answer[Placements]) -> list[Entry]:
            if answer.value is None:
                reason = answer.failure.message if answer.failure else ""
                return [sent_back(self.run, slot, draft, reason) for slot, draft in drafts]
            for (_, draft), place in zip(drafts, answer.value.in_order(), strict=True):
                draft.theme = place
            return [queries.draft_entry(self.run, slot, DraftState.WRITTEN, draft) for slot, draft in drafts]

        answer = await self.author.ask(
            job,
            "theme_placing.txt",
            {"themes": themes.themes, "failures": [draft.failure for _, draft in drafts]},
            Placements,
            keep,
            max_tokens=500 + TOKENS_PER_FAILURE * len(drafts),
            fault_in=lambda reply: reply.fault(len(drafts), len(themes.themes)),
        )
        job.done += len(drafts)
        return answer.failure.message if answer.failure else None


def _as_placed(named: Themes, drafts: list[Draft], failures: list[ThemeFailure]) -> Iterator[Theme]:
    """Whatever the model has not put in a theme is in "other"."""
    for draft in drafts:
        if draft.theme != OTHER:
            named.themes[draft.theme - 1].failures.append(draft.failure)
    yield from named.themes
    placed = {id_of(failure) for theme in named.themes for failure in theme.failures}
    yield Theme(
        name="Other",
        description="The failures that fit none of the themes.",
        basis="other",
        failures=[failure for failure in failures if id_of(failure) not in placed],
    )
