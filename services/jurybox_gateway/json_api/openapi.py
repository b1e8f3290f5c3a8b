"""The OpenAPI document."""

from importlib.metadata import version
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from jurybox.methods import METHODS, Method
from jurybox_gateway.json_api.bodies import LINES
from jurybox_proto.calls_pb2 import SERVICES
from jurybox_proto.comments_pb2 import COMMENTS

Schema = dict[str, Any]

PREFIX = "/v1/"
JSON = "application/json"
BYTES = "application/octet-stream"
_SCALARS: dict[int, Schema] = {
    FieldDescriptor.TYPE_STRING: {"type": "string"},
    FieldDescriptor.TYPE_BYTES: {"type": "string", "contentEncoding": "base64"},
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number"},
    FieldDescriptor.TYPE_INT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.TYPE_INT64: {"type": "string", "format": "int64"},
}
_WELL_KNOWN: dict[str, Schema] = {
    "google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
    "google.protobuf.Duration": {"type": "string", "format": "google-duration"},
    "google.protobuf.Struct": {"type": "object"},
    "google.protobuf.Empty": {"type": "object"},
    "google.protobuf.Value": {},
}
_ERROR_FIELDS: Schema = {
    "code": {"type": "integer", "description": "The HTTP status."},
    "status": {"type": "string", "description": 'The gRPC status, such as "INVALID_ARGUMENT".'},
    "reason": {"type": "string", "description": 'The cause, for programs, such as "INVALID_FIELD".'},
    "message": {"type": "string", "description": "The cause and the next step, for people."},
    "details": {
        "type": "array",
        "items": {"type": "object"},
        "description": "google.rpc's ErrorInfo and, where they apply, BadRequest and RetryInfo.",
    },
}
_PROJECT: Schema = {
    "name": "Jurybox-Project",
    "in": "header",
    "description": "The project. A project's own token needs none.",
    "schema": {"type": "string"},
}


def openapi() -> Schema:
    schemas: Schema = {
        "Failed": {"type": "object", "properties": {"error": _reference("Error")}},
        "Error": {"type": "object", "description": "Why a call failed.", "properties": _ERROR_FIELDS},
    }
    paths = {PREFIX + method.name: {"post": _operation(method, schemas)} for method in METHODS.values()}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Jurybox", "version": version("jurybox"), "description": "jurybox.v1, as JSON."},
        "tags": [{"name": each.name, "description": COMMENTS[each.full_name]} for each in SERVICES],
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(schemas.items())),
            "parameters": {"project": _PROJECT},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def sends_a_file(method: Method) -> bool:
    return method.streams and list(method.response.DESCRIPTOR.fields_by_name) == ["content"]


def _operation(method: Method, schemas: Schema) -> Schema:
    takes, gives = (
        {"schema": _named(each.DESCRIPTOR, schemas)} for each in (method.request, method.response)
    )
    answers: Schema = {LINES[0] if method.streams else JSON: gives}
    return {
        "operationId": method.name,
        "tags": [method.service.rpartition(".")[2]],
        "description": COMMENTS[method.full_name],
        "parameters": [{"$ref": "#/components/parameters/project"}],
        "requestBody": {"content": {JSON: takes, **({LINES[0]: takes} if method.uploads else {})}},
        "responses": {
            "200": {
                "description": "One message to a line." if method.streams else "The answer.",
                "content": answers | ({BYTES: {}} if sends_a_file(method) else {}),
            },
            "default": {"description": "An error.", "content": {JSON: {"schema": _reference("Failed")}}},
        },
    }


def _named(kind: Any, schemas: Schema) -> Schema:
    """A reference to a message or an enum, which is added to `schemas` with all that it holds."""
    if kind.full_name in _WELL_KNOWN:
        return _WELL_KNOWN[kind.full_name]
    if kind.name not in schemas:
        schema = schemas[kind.name] = {"description": COMMENTS[kind.full_name]}
        if hasattr(kind, "values"):
            meanings = {each.name: COMMENTS[f"{kind.full_name}.{each.name}"] for each in kind.values}
            schema |= {"type": "string", "enum": list(meanings), "x-enumDescriptions": meanings}
        else:
            fields = {
                field.name: _field(field, schemas) | {"description": COMMENTS[field.full_name]}
                for field in kind.fields
            }
            schema |= {"type": "object", "properties": fields}
    return _reference(kind.name)


def _field(field: Any, schemas: Schema) -> Schema:
    inner = field.message_type or field.enum_type
    if field.message_type and inner.GetOptions().map_entry:
        return {"type": "object", "additionalProperties": _field(inner.fields_by_name["value"], schemas)}
    one = _named(inner, schemas) if inner else _SCALARS[field.type]
    return {"type": "array", "items": one} if field.is_repeated else one


def _reference(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}
