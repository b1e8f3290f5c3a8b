"""What every format is read into, before it is cut into passages."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Heading:
    text: str
    # Only the order matters: a heading stands under the nearest earlier one with a lower level.
    level: int
    page: int | None = None


@dataclass(frozen=True)
class Paragraph:
    text: str
    page: int | None = None


@dataclass(frozen=True)
class Table:
    header: list[list[str]]
    rows: list[list[str]]


Block = Heading | Paragraph | Table


@dataclass(frozen=True)
class Parsed:
    blocks: list[Block]
    warnings: list[str] = field(default_factory=list)


def one_line(text: str) -> str:
    return " ".join(text.split())


def flattened(blocks: list[Block]) -> str:
    """The blocks as one line, for a table's cell or a footnote."""
    parts = [
        "; ".join(", ".join(filter(None, row)) for row in (*block.header, *block.rows))
        if isinstance(block, Table)
        else block.text
        for block in blocks
    ]
    return " / ".join(filter(None, map(one_line, parts)))


def linked(text: str, address: str) -> str:
    """What follows a link's text, so that a response that gives the address can be checked."""
    target = address.removeprefix("mailto:").removeprefix("tel:")
    is_outside = address.startswith(("http://", "https://", "mailto:", "tel:"))
    return f" ({target})" if is_outside and text.strip() and target.rstrip("/") not in text else ""
