"""Where a command's API calls go: to JURYBOX_SERVER, or to services in this process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from jurybox.api import Api
from jurybox.errors import InputError
from jurybox_cli.terminal import say
from jurybox_core.digest import digest
from jurybox_runtime.home import make_home
from jurybox_runtime.settings import Settings

LOCK_POLL_SECONDS = 0.2


def connect(settings: Settings) -> AbstractAsyncContextManager[Api]:
    if settings.server:
        from jurybox.client import Client

        return Client(settings.server, settings.token, settings.project, settings.server_ca)
    from jurybox_cli.wiring import embedded

    return embedded(settings)


@asynccontextmanager
async def one_at_a_time(settings: Settings, *name: str) -> AsyncIterator[None]:
    """Wait for any other command that is running the same thing, which this one would take over."""
    if settings.server:
        yield
        return
    from filelock import FileLock, Timeout

    locks = settings.home / "locks"
    if settings.home == Settings.home and not locks.exists():  # the first run in this folder
        say(f"Runs and labels are kept in {settings.home.absolute()}, so go on from this folder.")
    lock = FileLock(locks / digest(settings.project, *name), blocking=False)
    told = False
    while not lock.is_locked:
        try:
            make_home(settings.home)
            lock.acquire()
        except Timeout:
            if not told:
                say("Another command is running this suite. Waiting for it to end.")
            told = True
            await asyncio.sleep(LOCK_POLL_SECONDS)
        except OSError as error:
            raise InputError(f"Cannot use JURYBOX_HOME, {settings.home}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
