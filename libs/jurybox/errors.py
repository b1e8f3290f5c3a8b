"""The errors that reach a user. Each message names the file, row or setting, the cause and the next step."""

import difflib
from collections.abc import Iterable


class JuryboxError(Exception):
    """An error whose message is written for the user."""


class InputError(JuryboxError):
    """A suite, file, setting or request is wrong. Nothing was run or stored."""


class NotFoundError(InputError):
    """The run or revision that was asked for does not exist."""


class ConflictError(InputError):
    """Someone else changed it first."""


class ForbiddenError(InputError):
    """The caller's role does not allow it."""


class UnauthenticatedError(InputError):
    """The server was given no token, or a wrong one."""


class UnavailableError(JuryboxError):
    """A server, the database or the bus cannot be reached. Trying again may work."""


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    words = list(known)
    if nearest := difflib.get_close_matches(wrong.casefold(), words, n=1, cutoff=0.7):
        return f"Did you mean {nearest[0]!r}?"
    return f"Use one of: {', '.join(words)}." if words else "None is defined."
