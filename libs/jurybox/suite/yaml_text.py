"""A suite as the text of a YAML file, and back."""

from typing import Any

import yaml
from google.protobuf.json_format import MessageToDict

from jurybox.errors import InputError
from jurybox.suite.mistakes import suite_mistakes
from jurybox.suite.yaml_message import LARGEST_EXACT_NUMBER, YamlReader
from jurybox_proto.suite_pb2 import Suite

MAX_SUITE_BYTES = 2_000_000
_BY_NAME = ("models", "targets", "judges", "columns")


def suite_from_yaml(text: bytes, file_name: str) -> Suite:
    """Refuses it with all its mistakes at once. None of its paths is opened."""
    if len(text) > MAX_SUITE_BYTES:
        raise InputError(f"{file_name} is larger than the limit of {MAX_SUITE_BYTES:,} bytes.")
    suite, reader = Suite(), YamlReader(file_name)
    reader.read(text, suite)
    reader.refuse_any(suite_mistakes(suite))
    return suite


def suite_to_yaml(suite: Suite) -> str:
    keys = MessageToDict(suite, preserving_proto_field_name=True)
    for name in keys.keys() & _BY_NAME:
        keys[name] = dict(sorted(keys[name].items()))
    return yaml.dump(keys, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    # Only double quotes bring every control character back unchanged.
    style = '"' if not text.replace("\n", "").isprintable() else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _number(dumper: yaml.SafeDumper, number: float) -> yaml.Node:
    whole = number.is_integer() and abs(number) < LARGEST_EXACT_NUMBER
    return dumper.represent_int(int(number)) if whole else dumper.represent_float(number)


def _list(dumper: yaml.SafeDumper, members: list[Any]) -> yaml.Node:
    short = all(isinstance(member, str) and len(member) < 40 for member in members)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", members, flow_style=short)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(float, _number)
_Dumper.add_representer(list, _list)
