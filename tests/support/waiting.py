"""Waiting for something to happen, however slow the machine is."""

import asyncio
import time
from concurrent.futures import Future

# Only a test that has already failed waits this long.
PATIENCE_SECONDS = 240


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        asked = time.monotonic()
        if result := condition():
            return result
        assert asked < deadline, "gave up waiting"
        # A costly question is asked less often, to leave the processor to what is waited for.
        time.sleep(max(0.02, min(time.monotonic() - asked, 1)))


class Gate:
    """Holds a stand-in's replies until the test, on its own thread, opens it."""

    def __init__(self):
        self._opened = Future()
        self._opened.set_running_or_notify_cancel()  # so that a waiter which is cancelled leaves it shut

    def open(self):
        if not self._opened.done():
            self._opened.set_result(None)

    async def opened(self):
        await asyncio.wrap_future(self._opened)
