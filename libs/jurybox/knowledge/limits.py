"""How much a document may hold. Past a limit it is refused, before it can exhaust the memory."""

from jurybox.errors import InputError

MAX_FILE_BYTES = 120_000_000
# Of one part of a Word file. Pictures are never unpacked, so they do not count.
MAX_PART_BYTES = 100_000_000
# A page holds about 3,000 characters.
MAX_CHARACTERS = 30_000_000
MAX_PAGES = 10_000
MAX_TAGS = 5_000_000
MAX_MARKDOWN_LINES = 500_000
MAX_TABLE_CELLS = 1_000_000
MAX_DEPTH = 200

TOO_DEEP = f"its elements are nested more than {MAX_DEPTH} deep. Simplify it, or save it as PDF."


class UnreadableError(InputError):
    """Gives the cause and the next step. `read_document` puts the file's name in front."""


def refuse_above(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise UnreadableError(f"it has more than {limit:,} {what}. Split it into smaller files.")
