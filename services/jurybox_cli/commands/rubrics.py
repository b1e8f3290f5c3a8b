"""presets and augment: the commands about rubrics."""

from itertools import groupby
from pathlib import Path

from jurybox.api import Api, run_upload
from jurybox.errors import InputError, JuryboxError, suggestion
from jurybox.suite.file import SuiteFile, read_prompt, read_suite
from jurybox.suite.settled import rubric_named, settled
from jurybox_cli.connection import connect
from jurybox_cli.delivery import report_of
from jurybox_cli.orders import carried_out, show_effort
from jurybox_cli.outputs import check_writable, write_outputs
from jurybox_cli.process import Exit
from jurybox_cli.progress import REPEAT, see_through
from jurybox_cli.terminal import say, show_table
from jurybox_proto.generation_pb2 import Order
from jurybox_proto.report_pb2 import JudgeCard, Report
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED, RunSpec
from jurybox_proto.service_pb2 import ListPresetsRequest
from jurybox_proto.suite_pb2 import Generator, Rubric, Suite
from jurybox_runtime.settings import Settings

PLAIN, AUGMENTED = " (plain)", " (augmented)"


async def show_presets(settings: Settings, name: str) -> Exit:
    async with connect(settings) as api:
        presets = {preset.name: preset for preset in (await api.list_presets(ListPresetsRequest())).presets}
    if name and name not in presets:
        raise InputError(f"There is no preset {name!r}. {suggestion(name, presets)}")
    for preset in [presets[name]] if name else presets.values():
        say(f"{preset.name} ({' / '.join(preset.options)})", "bold")
        say(f"{preset.criteria}\n")
        for option in preset.options if name else []:
            say(f"{option}: {preset.descriptions[option]}")
            say(
                "".join(
                    f"  Example: {anchor.example}\n" for anchor in preset.anchors if anchor.option == option
                )
            )
    say(f"Use one in a suite as: rubrics: [{{preset: {name or 'NAME'}, judges: [...]}}]")
    return Exit.DONE


async def augment(
    settings: Settings, path: Path, name: str, prompt_path: Path, out: Path | None, model: str
) -> Exit:
    file = read_suite(path)
    file.suite.generator.MergeFrom(Generator(model=model))
    suite = settled(file.suite)
    rubric = rubric_named(suite, name)
    check_writable(prompt_path.parent)
    check_writable(out or prompt_path.parent)
    async with connect(settings) as api:
        if not prompt_path.exists():
            async with carried_out(settings, api, file, Order(augment=rubric.name)) as made:
                _save(prompt_path, made.generation.prompt)
                show_effort(made.generation)
            say(f"Wrote the prompt to {prompt_path}.")
        else:
            say(f"Using the prompt in {prompt_path}. Remove that file to have a new one written.")
        rubric.prompt = read_prompt(prompt_path)
        report = await _try_both(settings, api, file, _side_by_side(suite, rubric))
        if report and out:
            await write_outputs(api, report, out)
    if report:
        _show_comparison(report)
        say(f"Report: {out / 'report.html'}" if out else "")
    else:
        say("There are no labels, or no model judges, to compare it with the plain criteria on.")
    say(
        f"Next: edit it and {REPEAT}, or use it: "
        f"add `prompt_file:` with its path to the rubric {rubric.name}."
    )
    return Exit.DONE


def _save(path: Path, prompt: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(prompt, "utf-8")


def _side_by_side(suite: Suite, rubric: Rubric) -> Suite:
    """The suite with that rubric alone, and each of its model judges twice."""
    both = Suite()
    both.CopyFrom(suite)
    both.ClearField("rubrics")
    both.ClearField("checks")
    both.rubrics.append(rubric)
    both.rubrics[0].ClearField("judges")
    for name in (name for name in rubric.judges if suite.judges[name].model):
        for ending in PLAIN, AUGMENTED:
            both.judges[name + ending].CopyFrom(suite.judges[name])
            both.judges[name + ending].plain = ending == PLAIN
            both.rubrics[0].judges.append(name + ending)
    return both


async def _try_both(settings: Settings, api: Api, file: SuiteFile, suite: Suite) -> Report | None:
    """None when there is nothing to try them on."""
    if not suite.rubrics[0].judges:
        return None
    cases, labels = file.cases_so_far(), file.records_if_named(suite.calibration)
    upload = run_upload(
        RunSpec(suite=suite, calibrate_only=True),
        cases,
        calibration=labels,
        documents=file.documents(),
        fresh=True,
    )
    run = await see_through(settings, api, (await api.submit_run(upload)).run)
    if run.state != RUN_STATE_FINISHED:
        raise JuryboxError(f"{run.state_reason}\nNext: {REPEAT}. Votes that were paid for are kept.")
    report = await report_of(api, run)
    return report if any(result.calibration.labelled for result in report.rubrics) else None


def _show_comparison(report: Report) -> None:
    def judge_of(card: JudgeCard) -> str:
        return card.name.rpartition(" (")[0]

    rows = []
    for result in report.rubrics:
        for judge, (augmented, unchanged) in groupby(
            sorted(result.judges, key=lambda card: (judge_of(card), card.name)), judge_of
        ):
            measured = augmented.HasField("macro_f1") and unchanged.HasField("macro_f1")
            change = f"{augmented.macro_f1 - unchanged.macro_f1:+.2f}" if measured else "-"
            rows.append(
                [
                    judge,
                    result.locale,
                    str(result.calibration.labelled),
                    _score(unchanged),
                    _score(augmented),
                    change,
                ]
            )
    say()
    show_table(["Judge", "Locale", "Labels", "Plain macro-F1", "Augmented macro-F1", "Change"], rows)
    say("On 50 labels, a change of less than about 0.1 can be chance.", "dim")


def _score(card: JudgeCard) -> str:
    figure = f"{card.macro_f1:.2f}" if card.HasField("macro_f1") else "-"
    return f"{figure} ({'eligible' if card.eligible else 'turned away'})"
