"""`jurybox projects`, `people` and `tokens`, and the single commands of admins and operators."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from jurybox_cli.process import execute

Project = Annotated[str, typer.Argument(metavar="PROJECT", help="Lower-case letters, digits and hyphens.")]
Name = Annotated[str, typer.Argument(metavar="NAME")]
Role = Annotated[Literal["reviewer", "viewer", "editor", "admin"], typer.Option(help="What they may do.")]
Budget = Annotated[float | None, typer.Option(metavar="USD", min=0, help="For each calendar month.")]
Yes = Annotated[bool, typer.Option("--yes", help="Delete it. Without this, nothing is deleted.")]

projects = typer.Typer(help="Add, list and delete projects, and set their budgets.", no_args_is_help=True)
people = typer.Typer(help="Invite a project's people, and change their roles.", no_args_is_help=True)
tokens = typer.Typer(help="Make and revoke a project's API tokens.", no_args_is_help=True)
commands = typer.Typer()


@projects.command("list")
def list_projects() -> None:
    """List projects, with this month's spending."""
    from jurybox_cli.commands.operating import list_projects as command

    execute(command)


@projects.command("create")
def create_project(project: Project, budget: Budget = None) -> None:
    """Add an empty project."""
    from jurybox_cli.commands.operating import create_project as command

    execute(command, project, budget)


@projects.command("budget")
def set_budget(
    project: Project, usd: Annotated[str, typer.Argument(metavar="USD", help="A month's, or `none`.")]
) -> None:
    """Set or lift a project's budget."""
    from jurybox_cli.commands.operating import set_budget as command

    execute(command, project, usd)


@projects.command("delete")
def delete_project(project: Project, yes: Yes = False) -> None:
    """Delete a project with its suites, runs, labels, people and tokens."""
    from jurybox_cli.commands.operating import delete_project as command

    execute(command, project, yes)


@people.command("list")
def list_people() -> None:
    """List the project's people."""
    from jurybox_cli.commands.administering import list_people as command

    execute(command)


@people.command()
def invite(name: Name, role: Role) -> None:
    """Add a person, and print the link that signs them in."""
    from jurybox_cli.commands.administering import invite as command

    execute(command, name, role)


@people.command("change")
def change_role(name: Name, role: Role) -> None:
    """Give a person another role."""
    from jurybox_cli.commands.administering import change_role as command

    execute(command, name, role)


@people.command()
def remove(name: Name) -> None:
    """Remove a person. Their labels stay."""
    from jurybox_cli.commands.administering import remove_person as command

    execute(command, name)


@tokens.command("list")
def list_tokens() -> None:
    """List the project's tokens."""
    from jurybox_cli.commands.administering import list_tokens as command

    execute(command)


@tokens.command("create")
def create_token(
    name: Name, role: Role, days: Annotated[int, typer.Option(min=1, help="How long it lasts.")] = 90
) -> None:
    """Make a token, and print it. It cannot be shown again."""
    from jurybox_cli.commands.administering import create_token as command

    execute(command, name, role, days)


@tokens.command()
def revoke(token: Annotated[str, typer.Argument(metavar="ID", help="As `tokens list` shows it.")]) -> None:
    """End a token at once."""
    from jurybox_cli.commands.administering import revoke_token as command

    execute(command, token)


@commands.command()
def delete(
    run: Annotated[str, typer.Argument(metavar="[RUN]", help="The run's id.", show_default=False)] = "",
    before: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"], metavar="DATE", help="Every run not started or revised since then."
        ),
    ] = None,
    yes: Yes = False,
) -> None:
    """Delete a run, or all old ones. Labels stay."""
    from jurybox_cli.commands.administering import delete_runs as command

    execute(command, run, before, yes)


@commands.command("audit-log")
def audit_log(
    limit: Annotated[int, typer.Option(min=1, help="How many events to show.")] = 50,
    operators: Annotated[bool, typer.Option("--operators", help="What operators did to projects.")] = False,
) -> None:
    """Show who changed what in the project, the newest first."""
    from jurybox_cli.commands.administering import show_audit_log as command

    execute(command, limit, operators)


@commands.command("sign-in")
def sign_in() -> None:
    """Print a link that signs you in to the pages as the operator."""
    from jurybox_cli.commands.operating import sign_in as command

    execute(command)
