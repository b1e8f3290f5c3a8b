"""init: writing the bundled example."""

import shlex
import shutil
from pathlib import Path

from jurybox.errors import InputError
from jurybox_cli.process import Exit
from jurybox_cli.terminal import say
from jurybox_runtime.settings import Settings

EXAMPLE = Path(__file__).parent.parent / "example"
_LEFT_BY_RUNS = {"__pycache__", ".jurybox", "out"}


async def write_example(_: Settings, folder: Path) -> Exit:
    names = [path.relative_to(EXAMPLE) for path in sorted(EXAMPLE.rglob("*")) if path.is_file()]
    names = [name for name in names if _LEFT_BY_RUNS.isdisjoint(name.parts)]
    if taken := [name for name in names if (folder / name).exists()]:
        raise InputError(
            f"{folder / taken[0]} exists, so nothing was written. Name a new folder: jurybox init hr-bot"
        )
    try:
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(EXAMPLE / name, folder / name)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from None
    say(
        f"Wrote the example to {folder if folder.name else 'this folder'}: a small HR bot, "
        "its cases and a suite."
    )
    say(f"Next: jurybox run {shlex.quote(str(folder / 'suite.yaml'))} --out out")
    return Exit.DONE
