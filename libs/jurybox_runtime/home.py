"""The folder that holds the embedded database, a server's token and any pasted keys."""

from pathlib import Path


def make_home(home: Path) -> None:
    """A folder that was there is the user's own, and is left as it is."""
    try:
        home.mkdir(mode=0o700, parents=True)
    except OSError:
        if not home.is_dir():
            raise
    else:
        # By default it lies in the user's repository, where `git add .` would take the keys.
        (home / ".gitignore").write_text("*\n")
