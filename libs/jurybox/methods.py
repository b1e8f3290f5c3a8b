"""The calls of jurybox.v1, read from its descriptors. Clients and servers are both built from this."""

import re
from dataclasses import dataclass
from typing import Any

from google.protobuf.descriptor_pb2 import MethodOptions
from google.protobuf.message_factory import GetMessageClass

from jurybox_proto.calls_pb2 import SERVICES

MAX_MESSAGE_BYTES = 128 * 2**20


@dataclass(frozen=True)
class Method:
    service: str
    name: str
    python_name: str
    request: Any
    response: Any
    uploads: bool
    streams: bool
    # Whether making the call twice does no more than making it once, even with no request id.
    idempotent: bool

    @property
    def full_name(self) -> str:
        return f"{self.service}.{self.name}"

    @property
    def grpc_path(self) -> str:
        return f"/{self.service}/{self.name}"

    def takes(self, field: str) -> bool:
        return field in self.request.DESCRIPTOR.fields_by_name


def _method(descriptor: Any) -> Method:
    return Method(
        descriptor.containing_service.full_name,
        descriptor.name,
        re.sub(r"(?<!^)(?=[A-Z])", "_", descriptor.name).lower(),
        GetMessageClass(descriptor.input_type),
        GetMessageClass(descriptor.output_type),
        descriptor.client_streaming,
        descriptor.server_streaming,
        descriptor.GetOptions().idempotency_level != MethodOptions.IDEMPOTENCY_UNKNOWN,
    )


METHODS = {each.full_name: _method(each) for service in SERVICES for each in service.methods}
