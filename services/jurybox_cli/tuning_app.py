"""`jurybox tune`."""

from pathlib import Path
from typing import Annotated

import typer

from jurybox_cli import options as o
from jurybox_cli.process import execute

commands = typer.Typer()


@commands.command()
def tune(
    suite: o.SuitePath,
    rubric: o.Rubric = "",
    judge: Annotated[
        str, typer.Option(metavar="NAME", help="The judge. It can be left out when one is a model.")
    ] = "",
    rounds: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, metavar="N", help="The most rewrites to try. Defaults to 3."),
    ] = None,
    max_calls: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, metavar="N", help="The most model calls to make. Defaults to 3,000."),
    ] = None,
    max_spend: o.MaxSpend = None,
    model: o.Model = "",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write tuning.json and judge.yaml.")
    ] = None,
    fresh: o.Fresh = False,
) -> None:
    """Rewrite a judge's instructions from its mistakes. They are graded on labels that they never saw."""
    from jurybox_cli.commands.tuning import tune as command
    from jurybox_proto.tuning_pb2 import TuningOrder

    order = TuningOrder(rubric=rubric, judge=judge, rounds=rounds or 0, max_calls=max_calls or 0)
    execute(command, suite, order, max_spend, model, out, fresh)
