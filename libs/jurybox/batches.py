"""Grouping messages for a stream."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)
BATCH_BYTES = 1_000_000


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
