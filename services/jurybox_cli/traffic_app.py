"""`jurybox traffic`."""

from pathlib import Path
from typing import Annotated

import typer

from jurybox_cli import options as o
from jurybox_cli.process import execute

traffic = typer.Typer(help="Import chat logs and OpenTelemetry traces, and score them.", no_args_is_help=True)

Logs = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="OpenAI-style chat logs or OTLP JSON, in any mix.")
]
Locales = Annotated[
    list[str] | None,
    typer.Option(
        "--locale", metavar="LOCALE", help="The users' locale. Of several, each gets the likeliest."
    ),
]
System = Annotated[
    bool, typer.Option(help="Whether to keep system prompts, for judges and reviewers to read.")
]


@traffic.command("import")
def import_traffic(
    files: Logs,
    to: Annotated[Path, typer.Option(metavar="FILE", help="The file to write: .jsonl, .csv or .xlsx.")],
    locale: Locales = None,
    system: System = True,
) -> None:
    """Write the conversations as recorded responses, one to a row."""
    from jurybox_cli.commands.traffic import convert as command

    execute(command, files, to, locale or [], system)


@traffic.command()
def score(
    suite: o.SuitePath,
    files: Logs,
    out: o.Out,
    locale: Locales = None,
    system: System = True,
    max_spend: o.MaxSpend = None,
    fresh: o.Fresh = False,
) -> None:
    """Score the conversations with the suite's checks and calibrated jury."""
    from jurybox_cli.commands.traffic import score as command

    execute(command, suite, files, out, locale or [], system, max_spend, fresh)


@traffic.command()
def golden(suite: o.SuitePath, files: Logs, locale: Locales = None) -> None:
    """Add the conversations to the suite's golden set, as pending cases."""
    from jurybox_cli.commands.traffic import add_cases as command

    execute(command, suite, files, locale or [])
