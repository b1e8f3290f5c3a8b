"""`jurybox cases` and `jurybox personas`."""

from pathlib import Path
from typing import Annotated

import typer

from jurybox_cli import options as o
from jurybox_cli.process import execute

cases = typer.Typer(
    help="Review, edit, import and export a suite's golden set of cases.", no_args_is_help=True
)
personas = typer.Typer(
    help="Write, review, edit, import and export a suite's personas.", no_args_is_help=True
)

OldFile = Annotated[Path, typer.Argument(metavar="FILE", help="The file to read.")]
Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID...]", help="The cases' ids.")]
Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME...]", help="The personas' names.")]
Everything = Annotated[bool, typer.Option("--all", help="All that are pending.")]
NewText = Annotated[str | None, typer.Option(metavar="TEXT", help="Its new text.")]


@cases.command("list")
def list_cases(
    suite: o.SuitePath,
    state: o.State = "",
    limit: o.Limit = 50,
    tag: o.Tags = None,
    locale: o.Locales = None,
    where: o.Where = None,
) -> None:
    """Show the cases and their states."""
    from jurybox_cli.commands.curating import list_entries as command

    execute(command, suite, "case", state, limit, (tag, locale, where))


@cases.command("approve")
def approve_cases(
    suite: o.SuitePath,
    ids: Ids = None,
    everything: Everything = False,
    tag: o.Tags = None,
    locale: o.Locales = None,
    where: o.Where = None,
) -> None:
    """Let runs use cases. Name them, or select among the pending ones."""
    from jurybox_cli.commands.curating import decide as command

    execute(command, suite, "case", "approved", ids, everything, (tag, locale, where))


@cases.command("reject")
def reject_cases(
    suite: o.SuitePath,
    ids: Ids = None,
    everything: Everything = False,
    tag: o.Tags = None,
    locale: o.Locales = None,
    where: o.Where = None,
) -> None:
    """Keep cases out of runs. Name them, or select among the pending ones."""
    from jurybox_cli.commands.curating import decide as command

    execute(command, suite, "case", "rejected", ids, everything, (tag, locale, where))


@cases.command("edit")
def edit_case(
    suite: o.SuitePath,
    case: Annotated[str, typer.Argument(metavar="ID", help="The case's id.")],
    question: Annotated[str | None, typer.Option("--input", metavar="TEXT", help="Its new text.")] = None,
    reference: NewText = None,
) -> None:
    """Change one case. For many, or for other columns, export them, edit the file and import it."""
    from jurybox_cli.commands.curating import edit as command

    execute(command, suite, "case", case, {"input": question, "reference": reference})


@cases.command("import")
def import_cases(suite: o.SuitePath, file: OldFile, column: o.Columns = None) -> None:
    """Add or update cases from a file. If a row is wrong, nothing is stored."""
    from jurybox_cli.commands.curating import import_entries as command

    execute(command, suite, "case", file, column)


@cases.command("export")
def export_cases(
    suite: o.SuitePath,
    file: o.NewFile,
    state: o.State = "",
    version: o.Number = 0,
    tag: o.Tags = None,
    locale: o.Locales = None,
    where: o.Where = None,
) -> None:
    """Write the cases and their states to a file."""
    from jurybox_cli.commands.curating import export_entries as command

    execute(command, suite, "case", file, state, version, (tag, locale, where))


@cases.command()
def coverage(suite: o.SuitePath, limit: o.Limit = 30) -> None:
    """Show what the cases cover, and the passages that they miss."""
    from jurybox_cli.commands.coverage import show_coverage as command

    execute(command, suite, limit)


@personas.command("generate")
def generate_personas(
    suite: o.SuitePath,
    count: Annotated[
        int | None, typer.Option(min=1, max=200, metavar="N", help="How many. Defaults to 5.")
    ] = None,
    approve: o.Approve = False,
    model: o.Model = "",
) -> None:
    """Write new personas, to review before any case is written."""
    from jurybox_cli.commands.generating import generate_personas as command

    execute(command, suite, count, approve, model)


@personas.command("list")
def list_personas(suite: o.SuitePath, state: o.State = "", limit: o.Limit = 50) -> None:
    """Show the personas and their states."""
    from jurybox_cli.commands.curating import list_entries as command

    execute(command, suite, "persona", state, limit)


@personas.command("approve")
def approve_personas(suite: o.SuitePath, names: Names = None, everything: Everything = False) -> None:
    """Have cases written for these personas."""
    from jurybox_cli.commands.curating import decide as command

    execute(command, suite, "persona", "approved", names, everything)


@personas.command("reject")
def reject_personas(suite: o.SuitePath, names: Names = None, everything: Everything = False) -> None:
    """Write no cases for these personas, and keep theirs out of runs."""
    from jurybox_cli.commands.curating import decide as command

    execute(command, suite, "persona", "rejected", names, everything)


@personas.command("edit")
def edit_persona(
    suite: o.SuitePath,
    name: Annotated[str, typer.Argument(help="The persona's name.")],
    background: NewText = None,
    style: NewText = None,
) -> None:
    """Change one persona."""
    from jurybox_cli.commands.curating import edit as command

    execute(command, suite, "persona", name, {"background": background, "style": style})


@personas.command("import")
def import_personas(
    suite: o.SuitePath,
    file: OldFile,
    sample: Annotated[
        int, typer.Option(min=0, metavar="N", help="Take only this many, at random.", show_default=False)
    ] = 0,
    column: o.Columns = None,
) -> None:
    """Add a file's personas, or a sample of them. Its columns are name, background and style."""
    from jurybox_cli.commands.curating import import_entries as command

    execute(command, suite, "persona", file, column, sample)


@personas.command("export")
def export_personas(suite: o.SuitePath, file: o.NewFile, state: o.State = "", version: o.Number = 0) -> None:
    """Write the personas, with their states."""
    from jurybox_cli.commands.curating import export_entries as command

    execute(command, suite, "persona", file, state, version)
