"""Starting a target's `start` command for as long as a command needs it."""

import asyncio
import ctypes
import os
import signal
import socket
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, STDOUT, Popen, TimeoutExpired
from typing import IO
from urllib.parse import urlsplit

from jurybox.errors import InputError
from jurybox.suite.templates import PORT, url_template
from jurybox_proto.suite_pb2 import Target

START_SECONDS = 120
STOP_SECONDS = 5
_PR_SET_PDEATHSIG = 1


@asynccontextmanager
async def started(target: Target, folder: Path) -> AsyncIterator[None]:
    """Sets the target's port, if it is to be any free one."""
    if not target.start:
        yield
        return
    target.port = target.port or _free_port()
    address = urlsplit(url_template(target))
    host, port = address.hostname, address.port or (443 if address.scheme == "https" else 80)
    if await _listens(host, port):
        raise InputError(
            f"Something already listens on {host}:{port}. Stop it, or leave out `start` to test it."
        )
    with tempfile.TemporaryFile() as log:
        process = _spawn([word.replace(PORT, str(target.port)) for word in target.start], folder, log)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not await _listens(host, port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(max(0, log.seek(0, os.SEEK_END) - 2000))
                    output = log.read().decode(errors="replace").strip()
                    raise InputError(
                        f"The target's start command never listened on {host}:{port}. It printed:\n{output}"
                    )
                await asyncio.sleep(0.02)
            yield
        finally:
            _stop(process)


def _spawn(command: list[str], folder: Path, log: IO[bytes]) -> "Popen[bytes]":
    program = sys.executable if command[0] == "python" else command[0]
    prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
    try:
        return Popen(
            [program, *command[1:]],
            cwd=folder,
            stdin=DEVNULL,
            stdout=log,
            stderr=STDOUT,
            # Its own session keeps Ctrl-C from it while calls are in flight, and Linux ends it if we are
            # killed.
            start_new_session=True,
            preexec_fn=prctl and (lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)),
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot run the target's start command: {error}") from None


def _stop(process: "Popen[bytes]") -> None:
    for ending in signal.SIGTERM, signal.SIGKILL:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, ending)
        with suppress(TimeoutExpired):
            process.wait(STOP_SECONDS)
            return


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


async def _listens(host: str | None, port: int) -> bool:
    try:
        _, writer = await asyncio.open_connection(host, port)
    except OSError:
        return False
    writer.close()
    return True
