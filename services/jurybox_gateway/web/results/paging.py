"""Previous and Next over page tokens, which only lead forwards. The address holds the trail so far."""

from typing import Annotated, NamedTuple
from urllib.parse import urlencode

from fastapi import Query, Request

LONGEST_TRAIL = 40
Trail = Annotated[list[str], Query(alias="page", default_factory=list)]


class Neighbours(NamedTuple):
    previous: str
    next: str


def token_of(trail: list[str]) -> str:
    return trail[-1] if trail else ""


def neighbours(request: Request, trail: list[str], next_token: str) -> Neighbours:
    kept = [(name, value) for name, value in request.query_params.multi_items() if value and name != "page"]

    def at(tokens: list[str]) -> str:
        return (
            f"{request.url.path}?{urlencode([*kept, *(('page', each) for each in tokens[-LONGEST_TRAIL:])])}"
        )

    return Neighbours(at(trail[:-1]) if trail else "", at([*trail, next_token]) if next_token else "")
