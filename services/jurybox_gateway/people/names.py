"""People's names. Labels carry them, so two must never pass for one."""

import unicodedata

from jurybox.errors import InputError

MAX_NAME = 80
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
    return tidy


def folded(name: str) -> str:
    """The same for names that differ only in case, spacing or how their letters are encoded."""
    plain = unicodedata.normalize("NFKD", name.translate(_JOINERS))
    return " ".join(unicodedata.normalize("NFKD", plain.upper().casefold()).split())
