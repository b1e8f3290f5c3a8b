"""Options that take a list."""

from jurybox.errors import InputError
from jurybox_proto.golden_pb2 import CaseFilter

# The values of --tag, --locale and --where.
Selectors = tuple[list[str] | None, list[str] | None, list[str] | None]


def case_filter(selectors: Selectors) -> CaseFilter:
    tags, locales, conditions = selectors
    values = {"tag": tags or [], "locale": locales or []}
    for condition in conditions or []:
        name, value = _pair("--where", condition, "type=edge: a dimension or column, then its value")
        values[name] = [*values.get(name, []), value]
    selection = CaseFilter()
    for name, wanted in values.items():
        if wanted:
            selection.conditions.add(name=name, values=wanted)
    return selection


def column_names(pairs: list[str] | None) -> dict[str, str]:
    return dict(
        _pair("--column", pair, "input=Question: Jurybox's name, then the file's") for pair in pairs or []
    )


def words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _pair(option: str, text: str, example: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not (name.strip() and value.strip()):
        raise InputError(f"{option} {text} must be like {example}.")
    return name.strip(), value.strip()
