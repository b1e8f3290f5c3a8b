"""A PDF's lines of text."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Line:
    """Distances are in points, along and across the writing, so that a turned page reads the same."""

    text: str
    size: float
    left: float
    right: float
    baseline: float
    # The distance to the top or bottom of the page, whichever is nearer, as a share of its height.
    margin: float


@dataclass
class Page:
    number: int
    lines: list[Line] = field(default_factory=list)
    is_picture: bool = False
    # The level of each title in the document's outline that leads here.
    bookmarks: dict[str, int] = field(default_factory=dict)
