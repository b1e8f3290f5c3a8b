"""Errors as they cross the wire: google.rpc.Status, with ErrorInfo, BadRequest and RetryInfo."""

from typing import NamedTuple

import grpc
from google.rpc.error_details_pb2 import BadRequest, ErrorInfo, RetryInfo
from google.rpc.status_pb2 import Status

from jurybox import errors
from jurybox.errors import JuryboxError, Violation

DOMAIN = "jurybox"
TRAILER = "grpc-status-details-bin"
# A status travels in headers, which clients limit to 8 KiB. The message goes twice, once percent-encoded.
MESSAGE_BYTES = 1300
VIOLATION_BYTES = 1200


class Codes(NamedTuple):
    grpc: grpc.StatusCode
    http: int


CODES: dict[type[JuryboxError], Codes] = {
    errors.InputError: Codes(grpc.StatusCode.INVALID_ARGUMENT, 400),
    errors.UnauthenticatedError: Codes(grpc.StatusCode.UNAUTHENTICATED, 401),
    errors.ForbiddenError: Codes(grpc.StatusCode.PERMISSION_DENIED, 403),
    errors.NotFoundError: Codes(grpc.StatusCode.NOT_FOUND, 404),
    errors.ConflictError: Codes(grpc.StatusCode.ABORTED, 409),
    errors.TooLargeError: Codes(grpc.StatusCode.RESOURCE_EXHAUSTED, 413),
    JuryboxError: Codes(grpc.StatusCode.INTERNAL, 500),
    errors.UnavailableError: Codes(grpc.StatusCode.UNAVAILABLE, 503),
}


def codes_of(error: JuryboxError) -> Codes:
    return next(CODES[kind] for kind in type(error).__mro__ if kind in CODES)


def status_of(error: JuryboxError) -> Status:
    status = Status(code=codes_of(error).grpc.value[0], message=_clipped(str(error), MESSAGE_BYTES))
    status.details.add().Pack(ErrorInfo(reason=error.reason, domain=DOMAIN))
    if error.violations:
        wrong = BadRequest()
        for field, description in error.violations:
            if wrong.ByteSize() < VIOLATION_BYTES:
                wrong.field_violations.add(field=_clipped(field, 150), description=_clipped(description, 300))
        status.details.add().Pack(wrong)
    if error.retry_seconds:
        retry = RetryInfo()
        retry.retry_delay.FromMilliseconds(int(error.retry_seconds * 1000))
        status.details.add().Pack(retry)
    return status


def error_of(code: grpc.StatusCode, status: Status) -> JuryboxError:
    info, wrong, retry = ErrorInfo(), BadRequest(), RetryInfo()
    for detail in status.details:
        for known in info, wrong, retry:
            detail.Unpack(known)
    kind = next((kind for kind, codes in CODES.items() if codes.grpc == code), JuryboxError)
    return kind(
        status.message,
        reason=info.reason,
        violations=(Violation(each.field, each.description) for each in wrong.field_violations),
        retry_seconds=retry.retry_delay.ToMilliseconds() / 1000,
    )


def _clipped(text: str, size: int) -> str:
    encoded = text.encode(errors="replace")
    return encoded[:size].decode(errors="ignore") + "…" * (len(encoded) > size)
