"""Reads documents and workbooks in a second process, since only a process can be held to a memory limit.

A file of a few kilobytes can ask a parser for gigabytes, and a parser that cannot have them aborts.
"""

import atexit
import pickle
import resource
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from jurybox.errors import InputError

MAX_MEMORY_BYTES = 10**9
# Of CPU, so that a busy machine refuses no more files than an idle one.
MAX_SECONDS = 120
# A process keeps memory that it has once used, so one that has worked this long is replaced.
_KEPT_SECONDS = 3

T = TypeVar("T")


class _Reader:
    """One for all threads, so that its limit is also that of all reading together."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, request: object) -> Any:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.close()
                command = [sys.executable, "-P", "-m", __name__]
                pipe = subprocess.PIPE
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            process, is_spent = self._process, True
            try:
                _send(request, cast("IO[bytes]", process.stdin))
                outcome, is_spent = pickle.load(cast("IO[bytes]", process.stdout))
            except (BrokenPipeError, EOFError, pickle.UnpicklingError):
                return TimeoutError() if process.wait() == -signal.SIGPROF else MemoryError()
            finally:
                if is_spent:
                    self.close()
            return outcome

    def close(self) -> None:
        if process := self._process:
            with suppress(BrokenPipeError), process:
                process.kill()
        self._process = None


_READER = _Reader()
atexit.register(_READER.close)


def confined(read: Callable[..., T], name: str, *arguments: object) -> T:
    """What `read(name, *arguments)` returns. Past a limit, the file of that name is refused."""
    match _READER.call((MAX_MEMORY_BYTES, MAX_SECONDS, read, (name, *arguments))):
        case InputError() as refusal:
            raise refusal
        case TimeoutError():
            cause = f"it takes more than {MAX_SECONDS:g} seconds to read"
        case MemoryError():
            cause = f"it is damaged, or needs more than {MAX_MEMORY_BYTES // 10**6:,} MB to unpack"
        case result:
            return cast("T", result)
    raise InputError(f"{name}: {cause}. Save it again, or split it into smaller files.")


def _send(value: object, pipe: IO[bytes]) -> None:
    pickle.dump(value, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _answer(most_bytes: int, seconds: float, read: Callable[..., object], arguments: tuple[object]) -> None:
    if sys.platform == "linux":  # no other system keeps this limit
        _, ceiling = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(
            resource.RLIMIT_AS, (most_bytes if ceiling < 0 else min(most_bytes, ceiling), ceiling)
        )
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        outcome = read(*arguments)
    except InputError as refusal:
        outcome = refusal
    signal.setitimer(signal.ITIMER_PROF, 0)
    _send((outcome, time.process_time() > _KEPT_SECONDS), sys.stdout.buffer)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        _answer(*pickle.load(sys.stdin.buffer))
