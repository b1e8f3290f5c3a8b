"""A form's values, as they are first shown or as they were typed, with what is wrong in them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from google.protobuf.message import Message
from starlette.datastructures import UploadFile

from jurybox.errors import InputError
from jurybox_gateway.web.errors import status_of
from jurybox_gateway.web.visit import Visit

_MISTAKE = re.compile(r"(?:.*?\.)??(?P<field>\w+)(?:\[\d+\])?: (?P<problem>.+)")


class Form:
    def __init__(self, values: Mapping[str, str | Sequence[str]] | None = None) -> None:
        self._values = {
            name: [value] if isinstance(value, str) else list(value) for name, value in (values or {}).items()
        }
        self._files: dict[str, list[UploadFile]] = {}
        self.errors: dict[str, str] = {}
        self.other_errors: list[str] = []
        self.status = 200

    @classmethod
    async def posted(cls, visit: Visit) -> "Form":
        form = cls()
        for name, value in (await visit.form()).multi_items():
            if isinstance(value, str):
                form._values.setdefault(name, []).append(value.replace("\r\n", "\n"))
            elif value.filename:
                form._files.setdefault(name, []).append(value)
        return form

    def __getitem__(self, name: str) -> str:
        return self.exact(name).strip()

    def exact(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def all(self, name: str) -> list[str]:
        return self._values.get(name, [])

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self[name].split("\n") if line.strip()]

    def words(self, name: str) -> list[str]:
        return list(dict.fromkeys(filter(None, (word.strip() for word in self[name].split(",")))))

    def files(self, name: str) -> list[UploadFile]:
        if name not in self._files:
            raise InputError("Choose a file first.")
        return self._files[name]

    def number(self, name: str, *, whole: bool = False) -> Any:
        """None if it is blank."""
        try:
            number = (int if whole else float)(self[name]) if self[name] else None
        except ValueError:
            number = math.nan
        if number is not None and not abs(number) < 2**31:
            raise InputError(f"{name}: must be {'a whole number' if whole else 'a number, such as 0.5'}.")
        return number

    def set_number(self, message: Message, name: str, *, whole: bool = False) -> None:
        message.ClearField(name)
        if (number := self.number(name, whole=whole)) is not None:
            setattr(message, name, number)

    def refuse(self, error: InputError) -> None:
        """A mistake whose key ends in a field's name is shown at that field."""
        self.status = status_of(error)
        for line in str(error).split("\n"):
            found = _MISTAKE.fullmatch(line)
            if found and (field := found["field"]) in self._values:
                problem = found["problem"][0].upper() + found["problem"][1:]
                self.errors[field] = f"{self.errors.get(field, '')} {problem}".lstrip()
            else:
                self.other_errors.append(line)


def numbers_of(message: Any, *names: str) -> dict[str, str]:
    """Optional numbers, as their fields show them."""
    return {name: number_text(getattr(message, name)) for name in names if message.HasField(name)}


def number_text(number: float) -> str:
    return str(number).removesuffix(".0")


def ticked(message: Any, *names: str) -> dict[str, str]:
    return {name: "on" for name in names if getattr(message, name)}


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    names = set(taken)
    candidates = (wanted if number == 1 else f"{wanted}-{number}" for number in range(1, len(names) + 2))
    return next(name for name in candidates if name not in names)
