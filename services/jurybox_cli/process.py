"""Running a command as a process: its event loop, signals, log and exit status."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Awaitable, Callable
from enum import IntEnum
from typing import Concatenate, NoReturn, ParamSpec

from jurybox_runtime.settings import Settings

P = ParamSpec("P")


class Exit(IntEnum):
    DONE = 0
    POLICY_FAILS = 1
    BAD_INPUT = 2
    NO_ANSWER_YET = 3
    INTERRUPTED = 130


def tune_interpreter() -> None:
    """Before any large library is loaded."""
    # The statistics are too small to gain from threads, which would spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects here are made by imports and never die, so frequent collections only cost time.
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)  # spares it a last collection on its way out
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a terminal that cannot show a letter must not end a run
            stream.reconfigure(errors="replace")


def favour_requests() -> None:
    """A query gives up the interpreter at each row, and would wait 5 ms for it while a report is written."""
    sys.setswitchinterval(0.0005)


def where_it_looked(settings: Settings) -> str:
    """For the end of a message that something is missing, as it will be in another folder."""
    if settings.server or settings.database_url:
        return ""
    return (
        f"\nJurybox looked in {settings.home.absolute()}. "
        "If you worked in another folder, go there or set JURYBOX_HOME."
    )


def execute(
    command: Callable[Concatenate[Settings, P], Awaitable[Exit]], *args: P.args, **kwargs: P.kwargs
) -> NoReturn:
    """Run a coroutine of `jurybox_cli.commands`, and exit with the status that it returns."""
    import asyncio
    import logging

    import uvloop

    from jurybox.errors import InputError, JuryboxError, NotFoundError
    from jurybox_cli.terminal import complain

    logging.basicConfig(level=logging.WARNING, format="%(levelname)s: %(message)s")
    try:
        settings = Settings.from_environment(os.environ)
        status = uvloop.run(_until_terminated(command(settings, *args, **kwargs)))
    except NotFoundError as error:
        complain(f"{error}{where_it_looked(settings)}")
        status = Exit.BAD_INPUT
    except JuryboxError as error:
        complain(str(error))
        status = Exit.BAD_INPUT if isinstance(error, InputError) else Exit.NO_ANSWER_YET
    except (KeyboardInterrupt, asyncio.CancelledError):
        status = Exit.INTERRUPTED
    except BrokenPipeError:
        raise
    except OSError as error:
        complain(f"{error.strerror or error}: {error.filename}" if error.filename else str(error))
        status = Exit.NO_ANSWER_YET
    except Exception:  # Python's own status would be 1, which says that a policy failed
        logging.exception("Jurybox failed")
        status = Exit.NO_ANSWER_YET
    sys.exit(status)


async def _until_terminated(command: Awaitable[Exit]) -> Exit:
    """SIGTERM does what Ctrl-C does: it cancels the command, which saves its calls in flight."""
    import asyncio
    import signal

    task = asyncio.ensure_future(command)
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    return await task
