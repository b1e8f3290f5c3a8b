"""`jurybox labels` and `jurybox export`."""

from pathlib import Path
from typing import Annotated

import typer

from jurybox_cli import options as o
from jurybox_cli.process import execute

labels = typer.Typer(help="Export items to label, and import people's labels.", no_args_is_help=True)
export = typer.Typer(
    help="Write results, responses or stored labels as a file of records.", no_args_is_help=True
)


@labels.command("export")
def export_sheet(
    file: o.NewFile,
    run: o.RunOption = "",
    review: Annotated[
        bool, typer.Option("--review", help="Undecided and disputed items, and not the sample.")
    ] = False,
    more: Annotated[
        bool, typer.Option("--more", help="First add a step to the sample, once it is labelled.")
    ] = False,
    reviewer: o.Reviewer = "reviewer",
) -> None:
    """Write a sheet of a run's random sample to label. It shows no votes."""
    from jurybox_cli.commands.labelling import export_labels as command

    execute(command, file, run, review, more, reviewer)


@labels.command()
def plant(
    suite: o.SuitePath,
    file: o.NewFile,
    run: o.RunOption = "",
    rubric: Annotated[str, typer.Option(metavar="NAME", help="Only for this rubric.")] = "",
    count: Annotated[
        int,
        typer.Option(
            min=0,
            max=1000,
            metavar="N",
            help="For each rubric and locale. Defaults to what ten failures take.",
            show_default=False,
        ),
    ] = 0,
    reviewer: o.Reviewer = "reviewer",
    model: o.Model = "",
) -> None:
    """Write a sheet with planted failures among real responses. Nothing marks them."""
    from jurybox_cli.commands.generating import plant as command

    execute(command, suite, file, run, rubric, count, reviewer, model)


@labels.command("import")
def import_sheet(
    file: Annotated[Path, typer.Argument(help="A labelled sheet.")],
    run: o.RunOption = "",
    reviewer: Annotated[
        str, typer.Option(metavar="NAME", help="Who labelled it, if the column doesn't say.")
    ] = "",
    column: o.Columns = None,
) -> None:
    """Store the labels in a sheet. If a row is wrong, nothing is stored."""
    from jurybox_cli.commands.labelling import import_labels as command

    execute(command, file, run, reviewer, column)


@labels.command()
def keep(suite: o.SuitePath, rubric: o.Rubric = "") -> None:
    """Say that labels still apply after a change to their rubric."""
    from jurybox_cli.commands.labelling import keep_labels as command

    execute(command, suite, rubric)


@export.command()
def results(file: o.NewFile, run: o.RunOption = "", revision: o.Number = 0) -> None:
    """Every item of a run, with its labels, votes and reasons."""
    from jurybox_cli.commands.exporting import export_results as command

    execute(command, file, run, revision)


@export.command()
def responses(file: o.NewFile, run: o.RunOption = "", revision: o.Number = 0) -> None:
    """Every case of a run, with its response."""
    from jurybox_cli.commands.exporting import export_responses as command

    execute(command, file, run, revision)


@export.command("labels")
def stored_labels(suite: o.SuitePath, file: o.NewFile) -> None:
    """Every labelled response of a suite, with its labels."""
    from jurybox_cli.commands.exporting import export_labels as command

    execute(command, suite, file)
