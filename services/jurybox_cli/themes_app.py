"""`jurybox themes`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from jurybox_cli import options as o
from jurybox_cli.process import execute


def themes(
    run: o.RunId = "",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write themes.html and themes.json.")
    ] = None,
    revision: o.Number = 0,
    cases_from: Annotated[
        int,
        Option(
            min=0,
            max=10**9,
            metavar="THEME",
            help="Add cases for the theme of this number to the golden set.",
            show_default=False,
        ),
    ] = 0,
    count: Annotated[
        int,
        Option(
            min=0,
            max=10**9,
            metavar="N",
            help="How many cases. Defaults to 10, or with no model to all that fail.",
            show_default=False,
        ),
    ] = 0,
    suite: Annotated[
        Path | None,
        Option(
            "--suite",
            metavar="SUITE",
            help="Take the models and the golden set of this suite, not the run's.",
        ),
    ] = None,
    model: o.Model = "",
    no_model: Annotated[bool, Option("--no-model", help="Call no model, and so pay nothing.")] = False,
    max_spend: o.MaxSpend = None,
    fresh: Annotated[bool, Option("--fresh", help="Group them anew, even if the run has themes.")] = False,
) -> None:
    """Group a run's failures into themes, to show what to fix first."""
    from jurybox_cli.commands.themes import Asked, show_themes

    execute(
        show_themes, Asked(run, revision, suite, model, no_model, max_spend, fresh), out, cases_from, count
    )
