"""The free-form parts of a suite, as plain JSON values."""

from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct, Value

from jurybox.errors import InputError


def json_value(message: Struct | Value) -> Any:
    """Protobuf keeps every number as a float, and an endpoint that wants 3 may refuse 3.0."""
    try:
        return _with_integers(MessageToDict(message))
    except ValueError:
        raise InputError("A body or parameters hold an infinite number, which JSON cannot.") from None


def _with_integers(node: Any) -> Any:
    if isinstance(node, dict):
        return {name: _with_integers(child) for name, child in sorted(node.items())}
    if isinstance(node, list):
        return [_with_integers(child) for child in node]
    return int(node) if isinstance(node, float) and node.is_integer() and abs(node) < 2**53 else node
