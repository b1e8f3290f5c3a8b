"""Reading YAML into a protobuf message, with the line of every key.

The message's own fields say what type each value has, so `no` stays a locale and `007` stays a name.
"""

import math
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import yaml
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import ParseDict
from google.protobuf.message import Message

from jurybox.errors import InputError, suggestion

MAX_VALUES = 200_000
# Of keys and text, once aliases are written out.
MAX_CHARACTERS = 20_000_000
MAX_DEPTH = 24
MOST_MISTAKES = 100
LARGEST_EXACT_NUMBER = 2**53
_TAG = "tag:yaml.org,2002:"
_FREE_FORM = ("google.protobuf.Struct", "google.protobuf.Value")
_JSON_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _TooManyError(Exception):
    pass


class _Loader(yaml.SafeLoader):
    _nodes = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._nodes += index is not None  # a key has no index
        if self._nodes > MAX_VALUES:
            raise _TooManyError
        return super().compose_node(parent, index)

    def fetch_more_tokens(self) -> None:
        try:
            super().fetch_more_tokens()
        except (ValueError, OverflowError):  # such as from "\U7fffffff", which is no character
            problem = "found an escape or a number that is out of range"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark()) from None


class YamlReader:
    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._lines: dict[str, int] = {}
        self._values = self._characters = 0

    def read(self, text: bytes, message: Message) -> None:
        try:
            root = yaml.compose(text, Loader=_Loader)
            if root is None:
                raise InputError(
                    f"{self._file_name} is empty. A suite begins with a line like `name: hr-bot`."
                )
            ParseDict(self._message(root, message.DESCRIPTOR, ""), message)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            pasted = " Retype its no-break spaces too, which YAML takes for letters." * (b"\xc2\xa0" in text)
            raise InputError(
                f"{self._file_name}, line {line}: this is not valid YAML: {error.problem}. "
                f"Check the indentation, and put quotes around text that holds a colon or a bracket.{pasted}"
            ) from None
        except yaml.YAMLError as error:
            raise InputError(f"{self._file_name} is not YAML saved as UTF-8: {error}") from None
        except _TooManyError:
            raise InputError(
                f"{self._file_name} expands to more than {MAX_VALUES:,} values or "
                f"{MAX_CHARACTERS:,} characters. Use fewer aliases, or split it."
            ) from None
        except RecursionError:
            raise InputError(f"{self._file_name} nests more than {MAX_DEPTH} levels deep.") from None

    def refuse_any(self, mistakes: Iterable[tuple[str, str]]) -> None:
        if lines := [self._describe(key, problem) for key, problem in islice(mistakes, MOST_MISTAKES)]:
            raise InputError("\n".join(lines))

    def _describe(self, key: str, problem: str) -> str:
        """The problem, placed at the key or at the nearest parent that the file has."""
        line = self._lines.get(key) or max(
            (line for known, line in self._lines.items() if key.startswith((f"{known}.", f"{known}["))),
            default=0,
        )
        place = f"{self._file_name}, line {line}" if line else self._file_name
        return f"{place}: {key}: {problem}" if key else f"{place}: {problem}"

    def _refuse(self, key: str, problem: str) -> InputError:
        return InputError(self._describe(key, problem))

    def _message(self, node: yaml.Node, descriptor: Any, key: str) -> dict[str, Any]:
        values = {}
        for name, child, child_key in self._entries(node, key):
            field = descriptor.fields_by_name.get(name)
            if field is None:
                raise self._refuse(child_key, f"unknown key. {suggestion(name, descriptor.fields_by_name)}")
            if child.tag != _TAG + "null":
                values[name] = self._field(child, field, child_key)
        for oneof in descriptor.oneofs:
            if len(given := [field.name for field in oneof.fields if field.name in values]) > 1:
                raise self._refuse(key, f"has both {given[0]} and {given[1]}. Keep one.")
        return values

    def _field(self, node: yaml.Node, field: Any, key: str) -> Any:
        if field.message_type and field.message_type.GetOptions().map_entry:
            value = field.message_type.fields_by_name["value"]
            return {name: self._single(child, value, at) for name, child, at in self._entries(node, key)}
        if field.is_repeated:
            return [self._single(child, field, at) for child, at in self._elements(node, key)]
        return self._single(node, field, key)

    def _single(self, node: yaml.Node, field: Any, key: str) -> Any:
        if field.message_type is None:
            return self._scalar(node, field.type, key)
        if field.message_type.full_name not in _FREE_FORM:
            return self._message(node, field.message_type, key)
        if field.message_type.name == "Struct" and not isinstance(node, yaml.MappingNode):
            raise self._refuse(key, "must be keys with values, such as {name: value}.")
        return self._free_form(node, key, depth=0)

    def _scalar(self, node: yaml.Node, kind: int, key: str) -> Any:
        if not isinstance(node, yaml.ScalarNode):
            raise self._refuse(key, "must be a single value. Put quotes around text that starts with [ or {.")
        text = self._text(str(node.value), key)
        if kind == FieldDescriptor.TYPE_STRING:
            return text
        if kind == FieldDescriptor.TYPE_BOOL:
            if text.lower() not in _BOOLEANS:
                raise self._refuse(key, f"must be true or false, not {text!r}.")
            return _BOOLEANS[text.lower()]
        whole = kind != FieldDescriptor.TYPE_DOUBLE
        try:
            number = int(text) if whole else float(text)
        except ValueError:
            number = math.nan
        if not abs(number) < 2**31:
            wanted = "a whole number, such as 16" if whole else "a number, such as 0.5"
            raise self._refuse(key, f"must be {wanted}, not {text!r}.")
        return number

    def _text(self, text: str, key: str) -> str:
        self._count(text)
        try:
            # JSON, which is also YAML, writes an emoji as two escaped halves.
            return text.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            raise self._refuse(key, "holds half of a \\u escape pair. Write the character itself.") from None

    def _free_form(self, node: yaml.Node, key: str, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise self._refuse(key, f"nests more than {MAX_DEPTH} levels deep.")
        if isinstance(node, yaml.MappingNode):
            return {
                name: self._free_form(child, at, depth + 1) for name, child, at in self._entries(node, key)
            }
        if isinstance(node, yaml.SequenceNode):
            return [self._free_form(child, at, depth + 1) for child, at in self._elements(node, key)]
        text, tag = self._text(str(node.value), key), node.tag.removeprefix(_TAG)
        if tag == "null":
            return None
        # Only JSON's own spellings are retyped, so that `no`, `010` and `12:30` stay text.
        if tag == "bool" and text.lower() in ("true", "false"):
            return text.lower() == "true"
        if tag in ("int", "float") and _JSON_NUMBER.fullmatch(text):
            if not abs(float(text)) < LARGEST_EXACT_NUMBER:
                raise self._refuse(key, "is too large to send exactly as a number. Put quotes around it.")
            return float(text)
        return text

    def _entries(self, node: yaml.Node, key: str) -> list[tuple[str, yaml.Node, str]]:
        if not isinstance(node, yaml.MappingNode):
            raise self._refuse(key, "must be keys with values, such as {name: value}.")
        merged: dict[str, tuple[str, yaml.Node, str]] = {}
        own: dict[str, tuple[str, yaml.Node, str]] = {}
        for name_node, child in node.value:
            if name_node.tag == _TAG + "merge":
                for parent, _ in self._elements(child, key):
                    merged = {entry[0]: entry for entry in self._entries(parent, key)} | merged
                continue
            if not isinstance(name_node, yaml.ScalarNode):
                raise self._refuse(key, 'put quotes around a placeholder, as in "{{input}}".')
            name = self._text(str(name_node.value), key)
            child_key = self._visit(f"{key}.{name}" if key else name, name_node)
            if name in own:
                raise self._refuse(child_key, "is given twice. Keep one.")
            own[name] = (name, child, child_key)
        return list((merged | own).values())

    def _elements(self, node: yaml.Node, key: str) -> list[tuple[yaml.Node, str]]:
        """A list's elements. One value by itself is a list of one."""
        children = node.value if isinstance(node, yaml.SequenceNode) else [node]
        return [(child, self._visit(f"{key}[{index}]", child)) for index, child in enumerate(children)]

    def _visit(self, key: str, node: yaml.Node) -> str:
        self._values += 1
        self._count(key)
        self._lines[key] = node.start_mark.line + 1
        return key

    def _count(self, text: str) -> None:
        self._characters += len(text)
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            raise _TooManyError
