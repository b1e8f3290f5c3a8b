"""Opaque page tokens. A handler deals in plain places, and a token ties one to the request that led there."""

import base64
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from copy import copy
from typing import Any, Protocol, Self, TypeVar

from jurybox.errors import InputError, Violation
from jurybox_core.digest import digest

SEAL_CHARACTERS = 8
LARGEST_PAGE = 1000


class _Page(Protocol):
    next_page_token: str

    def MergeFrom(self, other: Self, /) -> None: ...  # noqa: N802


Response = TypeVar("Response", bound=_Page)


async def answer(project: str, handle: Callable[[Any], Awaitable[Any]], request: Any) -> Any:
    query, plain = copy(request), copy(request)
    for free_to_change in {"page_token", "page_size", "skip"}.intersection(query.DESCRIPTOR.fields_by_name):
        query.ClearField(free_to_change)
    scope = digest(project, query.DESCRIPTOR.name, query.SerializeToString(deterministic=True))
    plain.page_token = request.page_token and _place(scope, request.page_token)
    response = await handle(plain)
    if place := response.next_page_token:
        response.next_page_token = _token(scope, place)
    return response


def cut_to_page(request: Any, response: Any, entries: Any, places: Sequence[str]) -> None:
    """For a list that is cheap to read whole. `entries` is the response's field, and `places` names each."""
    if request.page_token and request.page_token not in places:
        raise wrong_token()
    start = places.index(request.page_token) if request.page_token else 0
    end = start + min(request.page_size or LARGEST_PAGE, LARGEST_PAGE)
    response.next_page_token = places[end] if end < len(places) else ""
    del entries[end:], entries[:start]


async def all_pages(call: Callable[[Any], Awaitable[Response]], request: Any) -> Response:
    """The whole of a short list, as one response."""
    whole = page = await call(request)
    while page.next_page_token:
        request.page_token = page.next_page_token
        whole.MergeFrom(page := await call(request))
    return whole


def number_in(place: str, default: float = 0) -> float:
    try:
        return float(place or default)
    except ValueError:
        raise wrong_token() from None


def wrong_token() -> InputError:
    problem = (
        "The page token does not belong to this list and these filters. Start again from the first page."
    )
    return InputError(problem, reason="INVALID_PAGE_TOKEN", violations=[Violation("page_token", problem)])


def _token(scope: str, place: str) -> str:
    """The seal catches mistakes. It is no secret, since a place gives no more than the list does."""
    sealed = digest(scope, place)[:SEAL_CHARACTERS] + place
    return base64.urlsafe_b64encode(sealed.encode()).decode().rstrip("=")


def _place(scope: str, token: str) -> str:
    with suppress(ValueError):
        place = base64.urlsafe_b64decode(f"{token}==").decode()[SEAL_CHARACTERS:]
        if "\0" not in place and _token(scope, place) == token:
            return place
    raise wrong_token()
