"""How much a file may hold. Past a limit it is refused, before it can exhaust the memory."""

MAX_ROW_CHARACTERS = 32_000_000
# A value that is read takes far more memory than its text.
MAX_ROW_VALUES = 2_000_000
MAX_COLUMNS = 16_384
# Over a whole table, in rows that are shorter than its header.
MAX_MISSING_CELLS = 20_000_000
MAX_NESTING = 64
# How far down a table its header is looked for.
HEADER_SEARCH_ROWS = 50

ROW_TOO_LONG = (
    f"the row is longer than {MAX_ROW_CHARACTERS:,} characters. "
    "Shorten it, or look for a quote that is never closed."
)
