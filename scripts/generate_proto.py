"""Generate libs/jurybox_proto from proto/, or with --check fail if it is out of date."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "libs" / "jurybox_proto"


CALLS = '''"""Generated from proto/ by scripts/generate_proto.py. Do not edit."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, AsyncIterator
from typing import Any, Protocol

from jurybox_proto import {modules}

SERVICES = [{services}]


class Api(Protocol):
    """One method for each call of jurybox.v1. Errors are those of `jurybox.errors`."""
{signatures}

class Calls(ABC):
    """Implements `Api` by handing each call on, under its full name."""

    @abstractmethod
    async def _reply(self, method: str, request: Any) -> Any: ...

    @abstractmethod
    def _replies(self, method: str, request: Any) -> AsyncIterator[Any]: ...
{methods}'''


def generate() -> dict[str, str]:
    """The text of each generated file, by name."""
    plugin = Path(sys.executable).with_name("protoc-gen-mypy")
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}", f"--plugin={plugin}"]
        command += [f"--python_out={folder}", f"--mypy_out=quiet:{folder}", f"-o{folder}/descriptors"]
        subprocess.run([*command, *map(str, sorted((ROOT / "proto").rglob("*.proto")))], check=True)
        files = FileDescriptorSet.FromString(Path(folder, "descriptors").read_bytes()).file
        made = {path.name: relocated(path.read_text("utf-8")) for path in Path(folder).rglob("*_pb2*")}
    return made | {"calls_pb2.py": calls(files)}


def calls(files: Sequence[FileDescriptorProto]) -> str:
    """Typed Python methods for every call of every service."""
    modules = {file.name: f"{Path(file.name).stem}_pb2" for file in files}
    types = {
        f".{file.package}.{message.name}": f"{modules[file.name]}.{message.name}"
        for file in files
        for message in file.message_type
    }
    services, signatures, methods = [], "", ""
    for file in files:
        for service in file.service:
            services.append(f'{modules[file.name]}.DESCRIPTOR.services_by_name["{service.name}"]')
            for method in service.method:
                name = re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()
                takes, gives = types[method.input_type], types[method.output_type]
                given = "requests" if method.client_streaming else "request"
                takes = f"AsyncIterable[{takes}]" if method.client_streaming else takes
                head, body = f"async def {name}(self, {given}: {takes}) -> {gives}:", "await self._reply"
                if method.server_streaming:
                    head, body = (
                        f"def {name}(self, {given}: {takes}) -> AsyncIterator[{gives}]:",
                        "self._replies",
                    )
                signatures += f"\n    {head} ...\n"
                full_name = f"{file.package}.{service.name}.{method.name}"
                methods += f'\n    {head}\n        return {body}("{full_name}", {given})\n'
    with_services = ", ".join(modules[file.name] for file in files if file.service)
    return CALLS.format(
        modules=with_services, services=", ".join(services), signatures=signatures, methods=methods
    )


def relocated(code: str) -> str:
    """protoc names modules after the proto package, but `jurybox` is the library that users import."""
    return code.replace("from jurybox.v1 import", "from jurybox_proto import").replace(
        "DESCRIPTOR, 'jurybox.v1.", "DESCRIPTOR, 'jurybox_proto."
    )


def main() -> None:
    wanted = generate()
    present = {path.name: path.read_text("utf-8") for path in PACKAGE.glob("*_pb2*")}
    stale = sorted(name for name in wanted.keys() | present.keys() if wanted.get(name) != present.get(name))
    if stale and "--check" in sys.argv:
        sys.exit(f"Out of date: {', '.join(stale)}. Run `make proto`.")
    for name in stale:
        if name in wanted:
            (PACKAGE / name).write_text(wanted[name], "utf-8")
        else:
            (PACKAGE / name).unlink()


if __name__ == "__main__":
    main()
