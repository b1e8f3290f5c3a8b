"""People's names. Labels carry them, so two must never pass for one."""

import unicodedata

from jurybox.errors import InputError

MAX_NAME = 80
# These follow the names of callers who are not on the People page.
TOKEN_MARK, OPERATOR_MARK = "(token)", "(operator)"
# Persian and Indic names need these. They leave no mark, so they do not tell names apart.
_JOINERS = dict.fromkeys([0x200C, 0x200D])


def checked(name: str) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    if not folded(tidy):
        raise InputError("Give a name. Labels will carry it.")
    if len(tidy) > MAX_NAME:
        raise InputError(f"A name may have up to {MAX_NAME} characters, and this one has {len(tidy):,}.")
    if not tidy.translate(_JOINERS).isprintable():
        raise InputError("The name holds an invisible character. Type it again, without pasting.")
    if folded(tidy).endswith((TOKEN_MARK, OPERATOR_MARK)):
        raise InputError(f"A name cannot end in {TOKEN_MARK} or {OPERATOR_MARK}, which Jurybox adds itself.")
    return tidy


def tidied(name: str) -> str:
    """A name from elsewhere, which nobody is there to put right. It leaves room for a number."""
    shown = "".join(c if c.isprintable() or ord(c) in _JOINERS else " " for c in name[: MAX_NAME - 10])
    try:
        return checked(shown)
    except InputError:
        return "Someone"


def folded(name: str) -> str:
    """The same for names that differ only in case, spacing or how their letters are encoded."""
    plain = unicodedata.normalize("NFKD", name.translate(_JOINERS))
    return " ".join(unicodedata.normalize("NFKD", plain.upper().casefold()).split())
