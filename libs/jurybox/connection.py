"""What the two clients share: the channel's settings, request ids, errors, and when to try again."""

import os
import random
import ssl
import time
import uuid
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import IO, Any

import grpc
from google.rpc.status_pb2 import Status

from jurybox.errors import InputError, JuryboxError, UnavailableError
from jurybox.methods import MAX_MESSAGE_BYTES, Method
from jurybox.statuses import TRAILER, error_of
from jurybox_proto.service_pb2 import WatchRunRequest

OPTIONS = [
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 2000),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
]
RETRY_SECONDS = 60
# A server that has never answered is more likely misnamed than restarting.
FIRST_CONTACT_SECONDS = 2
LONGEST_WAIT_SECONDS = 4
_LENGTH_BYTES = 4
# With no status of Jurybox's own, these mean that the connection broke.
_BROKEN = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.INTERNAL)


class Connection:
    def __init__(
        self, server: str, token: str, project: str, server_ca: Path | None, retry_seconds: float
    ) -> None:
        scheme, _, self.address = server.rstrip("/").rpartition("://")
        if not (token.isascii() and token.isprintable()):
            raise InputError("JURYBOX_TOKEN must be one line of ASCII.")
        if not (project.isascii() and project.isprintable()):
            raise InputError("JURYBOX_PROJECT must be a project's name, such as hr.")
        self.metadata = (("authorization", f"Bearer {token}"), ("jurybox-project", project))
        self.tls = _trusting(server_ca) if scheme in ("https", "grpcs") or server_ca else None
        self.server = server
        self.retry_seconds = retry_seconds
        self.has_answered = False

    def error(self, failure: Any) -> JuryboxError:
        details = next((value for key, value in failure.trailing_metadata() or () if key == TRAILER), None)
        if details is None and failure.code() in _BROKEN:
            return UnavailableError(f"The server at {self.server} is not available: {failure.details()}")
        self.has_answered = True
        status = Status.FromString(details) if details else Status(message=failure.details())
        return error_of(failure.code(), status)


class Retries:
    """One call's tries. Only a call that is safe to repeat is repeated."""

    def __init__(self, connection: Connection, method: Method) -> None:
        self._connection = connection
        self._allowed = method.idempotent or method.takes("request_id")
        self._failing_since: float | None = None
        self._wait = 0.0

    def resumed_after(self, request: Any, response: Any) -> Any:
        """What to ask if a stream breaks now. Only a watch goes on: others would repeat what they sent."""
        self._connection.has_answered = True
        self._allowed = isinstance(request, WatchRunRequest)
        self._failing_since, self._wait = None, 0.0
        return WatchRunRequest(run_id=response.run.id) if self._allowed else request

    def wait_after(self, failure: grpc.RpcError) -> float:
        """The seconds to wait before the next try. If there is to be none, raises the failure's error."""
        connection, now = self._connection, time.monotonic()
        error = connection.error(failure)
        self._failing_since = self._failing_since or now
        patience = connection.retry_seconds
        patience = patience if connection.has_answered else min(patience, FIRST_CONTACT_SECONDS)
        wait = max(self._wait, error.retry_seconds or 0) * random.uniform(1, 1.25)
        if not (self._allowed and isinstance(error, UnavailableError)):
            raise error from None
        if now + wait > self._failing_since + patience:
            raise error from None
        self._wait = min(wait * 2, LONGEST_WAIT_SECONDS)
        return wait


class Upload:
    """An upload's parts, on disk. A broken file is met before anything is sent, and a retry has them all."""

    def __init__(self, method: Method, file: IO[bytes]) -> None:
        self._method = method
        self._file = file

    def add(self, part: Any) -> None:
        written = (part if self._file.tell() else with_request_id(self._method, part)).SerializeToString()
        self._file.write(len(written).to_bytes(_LENGTH_BYTES) + written)

    def __iter__(self) -> Iterator[bytes]:
        # gRPC may still be reading an earlier try's parts in its own thread, so each keeps its own place.
        self._file.flush()
        descriptor, place = self._file.fileno(), 0
        while length := os.pread(descriptor, _LENGTH_BYTES, place):
            size = int.from_bytes(length)
            yield os.pread(descriptor, size, place + _LENGTH_BYTES)
            place += _LENGTH_BYTES + size


def with_request_id(method: Method, request: Any) -> Any:
    """A copy, so that sending the same message again is a new request."""
    if method.takes("request_id") and not request.request_id:
        request = copy(request)
        request.request_id = str(uuid.uuid4())
    return request


def _trusting(authority: Path | None) -> grpc.ChannelCredentials:
    if authority is None:
        return grpc.ssl_channel_credentials()
    try:
        ssl.create_default_context(cafile=authority)  # gRPC would report a wrong file as an outage
    except OSError as error:
        raise InputError(f"JURYBOX_SERVER_CA must be a PEM file of certificates: {error.strerror}.") from None
    return grpc.ssl_channel_credentials(authority.read_bytes())
