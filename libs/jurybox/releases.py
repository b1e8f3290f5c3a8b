"""Submitting a release whose baseline is a recorded file."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable

from jurybox.batches import in_batches
from jurybox_proto.record_pb2 import Record
from jurybox_proto.service_pb2 import SubmitRunRequest


async def with_baseline(
    upload: AsyncIterable[SubmitRunRequest], recorded: Iterable[Record]
) -> AsyncIterator[SubmitRunRequest]:
    """The parts of a `run_upload`, with the baseline's responses before the last."""
    async for part in upload:
        for batch in in_batches(recorded if part.last else ()):
            yield SubmitRunRequest(baseline_recorded=batch)
        yield part
