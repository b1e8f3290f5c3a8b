"""Cutting what is too long to handle at once into parts."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)
T = TypeVar("T")
BATCH_BYTES = 1_000_000


def in_pages(values: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(values)
    while page := list(islice(remaining, size)):
        yield page


def in_batches(messages: Iterable[M]) -> Iterator[list[M]]:
    """Lists of about a megabyte. A larger message goes by itself."""
    batch: list[M] = []
    size = 0
    for message in messages:
        own = message.ByteSize()
        if batch and size + own > BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(message)
        size += own
    if batch:
        yield batch
