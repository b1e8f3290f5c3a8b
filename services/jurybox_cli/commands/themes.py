"""themes: what to fix first, and cases that test the fix."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from jurybox.api import Api
from jurybox.errors import InputError
from jurybox.phrases import counted
from jurybox.saving import replacing
from jurybox.suite.file import SuiteFile, read_suite
from jurybox_cli.connection import connect
from jurybox_cli.orders import carried_out, show_effort
from jurybox_cli.outputs import check_writable
from jurybox_cli.process import Exit
from jurybox_cli.terminal import clipped, say
from jurybox_gateway.pages.formats import percent
from jurybox_gateway.themes.files import DATA, FILES, PAGE
from jurybox_proto.generation_pb2 import Generation, Order
from jurybox_proto.suite_pb2 import Generator, Suite
from jurybox_proto.themes_pb2 import GetThemesRequest, Theme, ThemeCasesOrder, Themes, ThemesOrder
from jurybox_runtime.settings import Settings


@dataclass(frozen=True)
class Asked:
    run_id: str
    revision: int
    suite: Path | None
    model: str
    without_model: bool
    max_spend: float | None
    fresh: bool


async def show_themes(settings: Settings, asked: Asked, out: Path | None, theme: int, count: int) -> Exit:
    if count and not theme:
        raise InputError("--count is the number of cases to make. Name their theme with --cases-from.")
    if asked.model and asked.without_model:
        raise InputError("Give --model or --no-model, and not both.")
    if out:
        check_writable(out)
    async with connect(settings) as api:
        found = await api.get_themes(GetThemesRequest(run_id=asked.run_id, revision=asked.revision))
        order = ThemesOrder(run_id=found.run_id, revision=found.revision, without_model=asked.without_model)
        if theme:
            order.cases.CopyFrom(ThemeCasesOrder(theme=theme, count=count))
            return _show_cases(await _carry_out(settings, api, asked, order), asked.suite)
        # What was found before is shown again at no cost, unless this asks for another way or resumes one.
        other_way = asked.model not in ("", found.themes.model) or (
            asked.without_model and found.themes.model
        )
        if found.order_id and not (asked.fresh or other_way or found.unfinished_order_id):
            themes = found.themes
            _show(themes)
            say("These were found earlier. --fresh groups the failures anew.", "dim")
        else:
            generation = await _carry_out(settings, api, asked, order)
            _show(themes := generation.themes)
            show_effort(generation)
    if out:
        out.mkdir(parents=True, exist_ok=True)
        for name, content in FILES.items():
            with replacing(out / name) as file:
                file.write(content(themes))
        say(f"Wrote {out / PAGE} and {out / DATA}.")
    if themes.themes:
        say(f"Next: make cases that test a fix: jurybox themes {themes.run_id} --cases-from 1")
    return Exit.DONE


async def _carry_out(settings: Settings, api: Api, asked: Asked, order: ThemesOrder) -> Generation:
    file = read_suite(asked.suite) if asked.suite else SuiteFile(Suite(), Path())
    file.suite.MergeFrom(Suite(generator=Generator(model=asked.model), max_spend=asked.max_spend))
    async with carried_out(settings, api, file, Order(themes=order), fresh=asked.fresh) as made:
        return made.generation


def _show(themes: Themes) -> None:
    say(
        f"Run {themes.run_id}, revision {themes.revision}: {counted(themes.failures, 'failure')} "
        f"of rubrics and hard checks, in {counted(themes.cases, 'case')}.",
        "bold",
    )
    if themes.read < themes.failures:
        say(f"{themes.read:,} were drawn at random and read, so counts are estimates with 95% intervals.")
    if themes.undecided:
        say(f"{counted(themes.undecided, 'item is', 'items are')} undecided, and not counted.", "yellow")
    for theme in themes.themes:
        _show_theme(theme)
    say()


def _show_theme(theme: Theme) -> None:
    size = counted(theme.count, "failure")
    facts = [f"about {size} ({theme.low:,} to {theme.high:,})" if theme.HasField("low") else size]
    facts += ["veto"] * bool(theme.vetoes)
    facts += [f"{theme.jury_only:,} of {len(theme.failures):,} by the jury alone"] * bool(theme.jury_only)
    say(f"\n{theme.number}. {clipped(theme.name)}: {', '.join(facts)}", "bold")
    for each in theme.concentrations:
        say(
            f"   Concentrates in {each.dimension} {clipped(each.value)}: {each.cases:,} of its "
            f"{counted(each.of_cases, 'case')}, against {percent(each.expected_share)} "
            "of all that were tested."
        )
    example = theme.examples[0]
    say(f"   Example ({clipped(example.case_id)}): {clipped(example.input, 100)}")
    say(f"     {clipped(example.response, 160)}", "dim")
    for reason in [*example.notes, *example.reasons][:1]:
        say(f"     Why: {clipped(reason, 160)}", "dim")
    if theme.suggested_fix:
        say(f"   Suggestion: {clipped(theme.suggested_fix, 600)}")


def _show_cases(generation: Generation, path: Path | None) -> Exit:
    show_effort(generation)
    if not generation.written:
        say("No case could be written. Next: try a stronger model, with --model NAME.", "bold yellow")
        return Exit.NO_ANSWER_YET
    made = (
        f"Wrote {counted(generation.written, 'new case')}"
        if generation.calls
        else f"Put {counted(generation.written, 'failing case')}"
    )
    suite, tag = shlex.quote(str(path)) if path else "SUITE", generation.themes.tag
    say(f"{made} into version {generation.version} of the golden set, with the tag {tag}.")
    say(f"Next: read those that are pending, then: jurybox cases approve {suite} --all --tag {tag}")
    say(f"Then, to test a fix: jurybox release {suite} --tag {tag} --out out")
    return Exit.DONE
