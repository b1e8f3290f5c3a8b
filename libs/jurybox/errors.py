"""The errors that reach a user. Each message names the file, row or setting, the cause and the next step."""

import difflib
from collections.abc import Iterable
from typing import NamedTuple


class Violation(NamedTuple):
    """One wrong field of a request, under a path such as "desk.kind"."""

    field: str
    description: str


class JuryboxError(Exception):
    """An error whose message is written for the user. Its `reason` is for programs, and never reworded."""

    reason = "INTERNAL"
    # How long to wait before trying again, where that may work.
    retry_seconds: float | None = None

    def __init__(
        self,
        message: str = "",
        *,
        reason: str = "",
        violations: Iterable[Violation] = (),
        retry_seconds: float | None = None,
    ) -> None:
        super().__init__(message)
        self.reason = reason or self.reason
        self.violations = list(violations)
        self.retry_seconds = retry_seconds or self.retry_seconds


class InputError(JuryboxError):
    """A suite, file, setting or request is wrong. Nothing was run or stored."""

    reason = "INVALID_REQUEST"


class NotFoundError(InputError):
    """The run or revision that was asked for does not exist."""

    reason = "NOT_FOUND"


class ConflictError(InputError):
    """Someone else changed it first."""

    reason = "CONFLICT"


class ForbiddenError(InputError):
    """The caller's role does not allow it."""

    reason = "FORBIDDEN"


class UnauthenticatedError(InputError):
    """The server was given no token, or a wrong one."""

    reason = "UNAUTHENTICATED"


class UnavailableError(JuryboxError):
    """A server, the database or the bus cannot be reached. Trying again may work."""

    reason = "UNAVAILABLE"
    retry_seconds = 1.0


class TooLargeError(InputError):
    """A message is over the limit of size."""

    reason = "TOO_LARGE"


def refuse_fields(mistakes: Iterable[tuple[str, str]]) -> None:
    """Raises if there are any. Each is a field's path, and what is wrong there."""
    if violations := [Violation(*mistake) for mistake in mistakes]:
        message = "\n".join(f"{field}: {description}" for field, description in violations)
        raise InputError(message, reason="INVALID_FIELD", violations=violations)


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    words = list(known)
    if nearest := difflib.get_close_matches(wrong.casefold(), words, n=1, cutoff=0.7):
        return f"Did you mean {nearest[0]!r}?"
    return f"Use one of: {', '.join(words)}." if words else "None is defined."
