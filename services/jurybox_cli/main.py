"""The `jurybox` command. Each command loads its own libraries, so that `--help` answers at once."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from jurybox_cli import admin_apps, golden_apps, label_apps, themes_app, traffic_app, tuning_app
from jurybox_cli import options as o
from jurybox_cli.process import execute, tune_interpreter

Lean = Annotated[bool, typer.Option("--lean", help="Ask only for votes that can still change a verdict.")]

app = typer.Typer(
    help=(
        "Tells you whether an LLM application is good enough to release, "
        "and how far that answer can be trusted."
    ),
    epilog="Exit status: 0 done, 1 the policy fails, 2 bad input, 3 no trustworthy answer yet.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(golden_apps.cases, name="cases")
app.add_typer(golden_apps.personas, name="personas")
app.add_typer(label_apps.labels, name="labels")
app.add_typer(label_apps.export, name="export")
app.add_typer(traffic_app.traffic, name="traffic")
app.add_typer(tuning_app.commands)
app.add_typer(admin_apps.projects, name="projects")
app.add_typer(admin_apps.people, name="people")
app.add_typer(admin_apps.tokens, name="tokens")
app.add_typer(admin_apps.commands)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"jurybox {version('jurybox')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    return


@app.command()
def init(folder: Annotated[Path, typer.Argument(help="Where to write it.")] = Path()) -> None:
    """Write an example that runs with no API key."""
    from jurybox_cli.commands.example import write_example as command

    execute(command, folder)


@app.command()
def run(
    suite: o.SuitePath,
    out: o.Out,
    target: o.Target = "",
    lean: Lean = False,
    fresh: o.Fresh = False,
    gate: o.Gate = "",
    max_spend: o.MaxSpend = None,
    commit: Annotated[
        str, typer.Option(help="The application's commit. Another commit is another run.")
    ] = "",
    tag: o.Tags = None,
    locale: o.Locales = None,
    where: o.Where = None,
) -> None:
    """Collect responses, check and judge them, and report. Repeat it to resume an unfinished run."""
    from jurybox_cli.commands.running import run as command

    execute(command, suite, out, target, lean, fresh, gate, max_spend, commit, (tag, locale, where))


@app.command()
def release(
    suite: o.SuitePath,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the reports and the record.")],
    baseline: Annotated[str, typer.Option(metavar="NAME", help="Defaults to release.baseline.")] = "",
    baseline_run: Annotated[
        str, typer.Option(metavar="RUN", help="Take the baseline's responses from this earlier run.")
    ] = "",
    candidate: Annotated[str, typer.Option(metavar="NAME", help="Defaults to release.candidate.")] = "",
    change: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="prompt, model, retrieval, data or tools.")
    ] = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="What changed, and why.")] = "",
    commit: Annotated[str, typer.Option(help="The candidate's commit. Another is another release.")] = "",
    lean: Lean = False,
    fresh: o.Fresh = False,
    max_spend: o.MaxSpend = None,
    tag: o.Tags = None,
    locale: o.Locales = None,
    where: o.Where = None,
) -> None:
    """Compare a candidate with the baseline. Exits 0 for ship, 1 for block and 3 for review."""
    from jurybox_cli.commands.releasing import release as command

    versions, about = (baseline, baseline_run, candidate), (change, note, commit)
    execute(command, suite, out, versions, about, lean, fresh, max_spend, (tag, locale, where))


@app.command()
def verify(
    record: Annotated[Path, typer.Argument(metavar="FILE", help="A release's record.jsonl.")],
    digest: Annotated[
        str, typer.Option(metavar="SHA256", help="What the release printed. Defaults to the stored one.")
    ] = "",
) -> None:
    """Check a release's record. Its decision is worked out again, and its digest compared."""
    from jurybox_cli.commands.verifying import verify as command

    execute(command, record, digest)


@app.command()
def audit(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Responses with their labels and votes.")
    ],
    out: o.Out,
    gate: o.Gate = "",
    options: Annotated[
        str, typer.Option(metavar="A,B,C", help="The labels, best first. Defaults to pass,fail.")
    ] = "",
    passing: Annotated[
        str, typer.Option(metavar="A,B", help="The labels that pass. Defaults to the best.")
    ] = "",
    min_macro_f1: Annotated[
        float | None, typer.Option(help="What a judge must exceed. Defaults to 0.5.")
    ] = None,
    pool_locales: Annotated[
        bool, typer.Option("--pool-locales", help="Test judges on all locales together.")
    ] = False,
    suite: Annotated[Path | None, typer.Option(help="A suite whose rubrics, checks and gate to use.")] = None,
    column: o.Columns = None,
) -> None:
    """Gate and report on recorded responses, labels and votes. Calls no model."""
    from jurybox_cli.commands.running import audit as command

    execute(command, files, out, gate, options, passing, min_macro_f1, pool_locales, suite, column)


@app.command()
def generate(
    suite: o.SuitePath,
    count: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="How many cases to write.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write cases.jsonl.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Write only plan.jsonl, and call no model.")
    ] = False,
    approve: o.Approve = False,
    fresh: o.Fresh = False,
    model: o.Model = "",
    max_spend: o.MaxSpend = None,
    scenarios: Annotated[
        bool, typer.Option("--scenarios", help="Write conversations for a simulated user to play.")
    ] = False,
) -> None:
    """Write cases from a description and documents. They join the golden set."""
    from jurybox_cli.commands.generating import generate as command

    execute(command, suite, count, out, dry_run, approve, fresh, model, max_spend, scenarios)


@app.command()
def presets(
    name: Annotated[
        str, typer.Argument(metavar="[NAME]", help="One to show in full.", show_default=False)
    ] = "",
) -> None:
    """Show the built-in rubrics."""
    from jurybox_cli.commands.rubrics import show_presets as command

    execute(command, name)


@app.command()
def augment(
    suite: o.SuitePath,
    prompt: Annotated[
        Path, typer.Argument(metavar="PROMPT", help="The prompt's file. It is written if it doesn't exist.")
    ],
    rubric: o.Rubric = "",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write a report of the comparison.")
    ] = None,
    model: o.Model = "",
) -> None:
    """Rewrite a rubric as a structured judge prompt. Both are then tried on your labels."""
    from jurybox_cli.commands.rubrics import augment as command

    execute(command, suite, rubric, prompt, out, model)


@app.command()
def probe(
    suite: o.SuitePath,
    target: o.Target = "",
    case: Annotated[str, typer.Option(metavar="ID", help="The case to send. Defaults to the first.")] = "",
    question: Annotated[
        str, typer.Option("--input", metavar="TEXT", help="A question of your own to send.")
    ] = "",
) -> None:
    """Ask the target one question. Shows its raw reply, and what was read from it."""
    from jurybox_cli.commands.probing import probe as command

    execute(command, suite, target, case, question)


@app.command()
def runs(limit: Annotated[int, typer.Option(min=1, max=1000, help="How many to show.")] = 20) -> None:
    """List runs, the newest first."""
    from jurybox_cli.commands.reading import list_runs as command

    execute(command, limit)


@app.command()
def watch(run: o.RunId = "") -> None:
    """Follow a run until it stops, and show its result."""
    from jurybox_cli.commands.reading import watch as command

    execute(command, run)


@app.command()
def cancel(run: Annotated[str, typer.Argument(metavar="RUN", help="The run's id.")]) -> None:
    """Stop a run. Calls in flight are saved, and repeating its command resumes it."""
    from jurybox_cli.commands.reading import cancel as command

    execute(command, run)


@app.command()
def report(
    out: o.Out,
    run: o.RunId = "",
    revision: o.Number = 0,
) -> None:
    """Write out a stored report."""
    from jurybox_cli.commands.reading import report as command

    execute(command, run, revision, out)


@app.command()
def revise(
    out: o.Out,
    run: o.RunId = "",
    suite: Annotated[
        Path | None, typer.Option(help="Also take this suite's present rubrics, judges and calibration file.")
    ] = None,
) -> None:
    """Report on a run again, with the labels stored since. The target is not asked again."""
    from jurybox_cli.commands.running import revise as command

    execute(command, run, out, suite)


@app.command()
def review(
    run: o.RunId = "",
    reviewer: Annotated[
        str, typer.Option(metavar="NAME", help="Whose labels these are. Defaults to the owner's.")
    ] = "",
    browser: Annotated[bool, typer.Option(help="Whether to open the link, as well as print it.")] = True,
) -> None:
    """Label in the browser. Opens the queue that most needs people."""
    from jurybox_cli.commands.reviewing import review as command

    execute(command, run, reviewer, browser)


app.command()(themes_app.themes)


@app.command()
def serve(
    services: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SERVICE...]",
            help="gateway, generator, collector, annotation, judge-runner or aggregator.",
        ),
    ] = None,
) -> None:
    """Run all services in one process, or just those named."""
    from jurybox_cli.commands.serving import serve as command

    execute(command, services or [])


@app.command()
def migrate() -> None:
    """Bring the database up to this version's format."""
    from jurybox_cli.commands.migrating import migrate as command

    execute(command)


def main() -> None:
    tune_interpreter()
    app(prog_name="jurybox")
