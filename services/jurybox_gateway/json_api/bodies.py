"""Reading a request's body, within limits."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from starlette.requests import ClientDisconnect, Request

from jurybox.errors import InputError, TooLargeError
from jurybox_gateway.json_api.codec import read_message

MAX_MESSAGE_BYTES = 32 * 2**20
MAX_UPLOAD_BYTES = 2 * 2**30
LINES = ("application/jsonl", "application/x-ndjson")
# Larger messages are read in a thread, so that other calls go on meanwhile.
_LARGE_BYTES = 20_000


async def one_message(request: Request, kind: Any) -> Any:
    return await _read(kind, b"".join([chunk async for chunk in _chunks(request, MAX_MESSAGE_BYTES)]))


async def parts(request: Request, kind: Any) -> AsyncIterator[Any]:
    """A small upload may be one JSON object."""
    if not request.headers.get("content-type", "").lower().startswith(LINES):
        yield await one_message(request, kind)
        return
    number = 0
    async for line in _lines(request):
        number += 1
        if line.strip():
            try:
                yield await _read(kind, line)
            except InputError as error:
                raise type(error)(
                    f"Line {number}: {error}", reason=error.reason, violations=error.violations
                ) from None


async def _lines(request: Request) -> AsyncIterator[bytes]:
    line = bytearray()
    async for chunk in _chunks(request, MAX_UPLOAD_BYTES):
        for index, piece in enumerate(chunk.split(b"\n")):
            if index:
                yield bytes(line)
                line.clear()
            line += piece
            _check_size("A line", len(line), MAX_MESSAGE_BYTES)
    yield bytes(line)


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    _check_size("The body", int(request.headers.get("content-length", 0)), limit)
    size = 0
    try:
        async for chunk in request.stream():
            size += len(chunk)
            _check_size("The body", size, limit)
            yield chunk
    except ClientDisconnect:
        raise InputError("The body was cut short, so nothing was stored.") from None


async def _read(kind: Any, text: bytes) -> Any:
    if len(text) > _LARGE_BYTES:
        return await asyncio.to_thread(read_message, kind, text)
    return read_message(kind, text)


def _check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(f"{what} is over the limit of {limit // 2**20:,} MiB, so nothing was stored.")
