"""Options that take a list."""

from jurybox.errors import InputError


def column_names(pairs: list[str] | None) -> dict[str, str]:
    names = {}
    for pair in pairs or []:
        ours, _, yours = pair.partition("=")
        if not (ours.strip() and yours.strip()):
            raise InputError(f"--column {pair} must be like input=Question: Jurybox's name, then the file's.")
        names[ours.strip()] = yours.strip()
    return names


def words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]
