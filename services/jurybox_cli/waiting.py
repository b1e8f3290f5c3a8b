"""Waiting for a server that may start later than this process."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from jurybox.errors import UnavailableError

T = TypeVar("T")

RETRY_SECONDS = 0.5

logger = logging.getLogger(__name__)


async def once_reachable(attempt: Callable[[], Awaitable[T]], seconds: float) -> T:
    deadline, logged = time.monotonic() + seconds, ""
    while True:
        try:
            return await attempt()
        except UnavailableError as error:
            if time.monotonic() >= deadline:
                raise
            if str(error) != logged:
                logger.warning("Waiting. %s", logged := str(error))
        await asyncio.sleep(RETRY_SECONDS)
