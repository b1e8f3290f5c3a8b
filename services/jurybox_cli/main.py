"""The `jurybox` command. Each command loads its own libraries, so that `--help` answers at once."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from jurybox_cli.process import execute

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
labels_app = typer.Typer(help="Export items to label, and import people's labels.", no_args_is_help=True)
app.add_typer(labels_app, name="labels")

SuitePath = Annotated[Path, typer.Argument(metavar="SUITE", help="The suite's YAML file.")]
RunId = Annotated[
    str, typer.Argument(metavar="[RUN]", help="The run's id. Defaults to the latest.", show_default=False)
]
RunOption = Annotated[str, typer.Option("--run", metavar="RUN", help="The run's id. Defaults to the latest.")]
Out = Annotated[
    Path, typer.Option(metavar="DIR", help="Where to write report.html, report.json and items.jsonl.")
]
Target = Annotated[
    str, typer.Option(metavar="NAME", help="Defaults to the only target, or the release's baseline.")
]
Gate = Annotated[
    str,
    typer.Option(metavar="standard|paper", help="`paper` asks only for macro-F1, and seats all who pass."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="OURS=YOURS", help="Your name for a column, as in input=Question."),
]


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
    """Write an example suite, with its bot and cases, that runs with no API key."""
    execute("example", "write_example", folder)


@app.command()
def run(
    suite: SuitePath,
    out: Out,
    target: Target = "",
    lean: Annotated[
        bool, typer.Option("--lean", help="Ask only for votes that can still change a verdict.")
    ] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start anew, even if a run could be resumed.")
    ] = False,
    gate: Gate = "",
    max_spend: Annotated[
        float | None, typer.Option(metavar="USD", help="Pause once the run has spent this.")
    ] = None,
    commit: Annotated[
        str, typer.Option(help="The application's commit. Another commit is another run.")
    ] = "",
) -> None:
    """Collect responses, check and judge them, and report. Repeat it to resume an unfinished run."""
    execute("running", "run", suite, out, target, lean, fresh, gate, max_spend, commit)


@app.command()
def audit(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Responses with their labels and votes.")
    ],
    out: Out,
    gate: Gate = "",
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
    column: Columns = None,
) -> None:
    """Gate and report on recorded responses, labels and votes. Calls no model."""
    execute("running", "audit", files, out, gate, options, passing, min_macro_f1, pool_locales, suite, column)


@app.command()
def probe(
    suite: SuitePath,
    target: Target = "",
    case: Annotated[str, typer.Option(metavar="ID", help="The case to send. Defaults to the first.")] = "",
    question: Annotated[
        str, typer.Option("--input", metavar="TEXT", help="A question of your own to send.")
    ] = "",
) -> None:
    """Ask the target one question, and show its raw reply and what was read from it."""
    execute("probing", "probe", suite, target, case, question)


@app.command()
def runs(limit: Annotated[int, typer.Option(min=1, max=1000, help="How many to show.")] = 20) -> None:
    """List runs, the newest first."""
    execute("reading", "list_runs", limit)


@app.command()
def watch(run: RunId = "") -> None:
    """Follow a run until it stops, and show its result."""
    execute("reading", "watch", run)


@app.command()
def cancel(run: Annotated[str, typer.Argument(metavar="RUN", help="The run's id.")]) -> None:
    """Stop a run. Calls in flight are saved, and repeating its command resumes it."""
    execute("reading", "cancel", run)


@app.command()
def report(
    out: Out,
    run: RunId = "",
    revision: Annotated[
        int, typer.Option(min=0, max=10**9, help="Defaults to the latest.", show_default=False)
    ] = 0,
) -> None:
    """Write out a stored report."""
    execute("reading", "report", run, revision, out)


@app.command()
def revise(out: Out, run: RunId = "") -> None:
    """Report on a run again, with the labels stored since. The target is not asked again."""
    execute("running", "revise", run, out)


@app.command()
def serve(
    services: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SERVICE...]", help="gateway, collector, annotation, judge-runner or aggregator."
        ),
    ] = None,
) -> None:
    """Run all services in one process, or just those named."""
    execute("serving", "serve", services or [])


@labels_app.command("export")
def export_labels(
    file: Annotated[Path, typer.Argument(help="The sheet to write: .xlsx, .csv or .jsonl.")],
    run: RunOption = "",
    review: Annotated[
        bool, typer.Option("--review", help="Undecided and disputed items, and not the sample.")
    ] = False,
    more: Annotated[
        int,
        typer.Option(min=0, max=10**6, metavar="N", help="Add N random items for each rubric and locale."),
    ] = 0,
    reviewer: Annotated[str, typer.Option(metavar="NAME", help="Who will label it.")] = "reviewer",
) -> None:
    """Write a sheet of a run's random sample to label. It shows no votes."""
    execute("labelling", "export_labels", file, run, review, more, reviewer)


@labels_app.command("import")
def import_labels(
    file: Annotated[Path, typer.Argument(help="A labelled sheet.")],
    run: RunOption = "",
    reviewer: Annotated[
        str, typer.Option(metavar="NAME", help="Who labelled it, if the column doesn't say.")
    ] = "",
    column: Columns = None,
) -> None:
    """Store the labels in a sheet: all of them or, if a row is wrong, none."""
    execute("labelling", "import_labels", file, run, reviewer, column)


@labels_app.command("keep")
def keep_labels(
    suite: SuitePath,
    rubric: Annotated[str, typer.Option(metavar="NAME", help="Defaults to the only one.")] = "",
) -> None:
    """Say that a rubric's labels still apply after a change to its criteria or options."""
    execute("labelling", "keep_labels", suite, rubric)


def main() -> None:
    app(prog_name="jurybox")
