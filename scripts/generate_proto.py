"""Generate libs/jurybox_proto from proto/, or with --check fail if it is out of date."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet, MethodDescriptorProto

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "libs" / "jurybox_proto"
HEADING = '"""Generated from proto/ by scripts/generate_proto.py. Do not edit."""\n'
CALLS = '''
from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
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
{methods}

class SyncCalls(ABC):
    """The same calls, for programs that have no event loop."""

    @abstractmethod
    def _reply(self, method: str, request: Any) -> Any: ...

    @abstractmethod
    def _replies(self, method: str, request: Any) -> Iterator[Any]: ...
{sync_methods}'''


def generate() -> dict[str, str]:
    """The text of each generated file, by name."""
    plugin = Path(sys.executable).with_name("protoc-gen-mypy")
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}", f"--plugin={plugin}"]
        command += [f"--python_out={folder}", f"--mypy_out=quiet:{folder}"]
        command += [f"-o{folder}/descriptors", "--include_source_info"]
        subprocess.run([*command, *map(str, sorted((ROOT / "proto").rglob("*.proto")))], check=True)
        files = FileDescriptorSet.FromString(Path(folder, "descriptors").read_bytes()).file
        made = {path.name: relocated(path.read_text("utf-8")) for path in Path(folder).rglob("*_pb2*")}
    said = dict(sorted(entry for file in files for entry in comments(file)))
    return made | {
        "calls_pb2.py": HEADING + calls(files, said),
        "comments_pb2.py": f"{HEADING}\nCOMMENTS = {json.dumps(said, indent=4)}\n",
    }


def comments(file: FileDescriptorProto) -> Iterator[tuple[str, str]]:
    """Each comment, under the full name of what it describes. Compiled descriptors leave them out."""
    for location in file.source_code_info.location:
        if location.leading_comments and len(location.path) % 2 == 0:
            names, described = [file.package], file
            for number, index in zip(location.path[::2], location.path[1::2], strict=True):
                described = getattr(described, described.DESCRIPTOR.fields_by_number[number].name)[index]
                names.append(described.name)
            yield ".".join(names), " ".join(location.leading_comments.split())


def calls(files: Sequence[FileDescriptorProto], said: Mapping[str, str]) -> str:
    """Typed Python methods for every call of every service."""
    modules = {file.name: f"{Path(file.name).stem}_pb2" for file in files}
    types = {
        f".{file.package}.{message.name}": f"{modules[file.name]}.{message.name}"
        for file in files
        for message in file.message_type
    }
    services, signatures, methods = [], "", {"Async": "", "": ""}
    for file in files:
        for service in file.service:
            services.append(f'{modules[file.name]}.DESCRIPTOR.services_by_name["{service.name}"]')
            for method in service.method:
                full_name = f"{file.package}.{service.name}.{method.name}"
                signatures += f"\n    {spelt(method, full_name, types, 'Async')[0]} ...\n"
                for kind in methods:
                    head, body = spelt(method, full_name, types, kind)
                    methods[kind] += f"\n    {head}\n        {said.get(full_name, '')!r}\n        {body}\n"
    return CALLS.format(
        modules=", ".join(modules[file.name] for file in files if file.service),
        services=", ".join(services),
        signatures=signatures,
        methods=methods["Async"],
        sync_methods=methods[""],
    )


def spelt(
    method: MethodDescriptorProto, full_name: str, types: Mapping[str, str], kind: str
) -> tuple[str, str]:
    """A method's first line and its body. `kind` is "Async" or empty."""
    name = re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()
    given, takes, gives = "request", types[method.input_type], types[method.output_type]
    if method.client_streaming:
        given, takes = "requests", f"{kind}Iterable[{takes}]"
    head, handed_on = f"def {name}(self, {given}: {takes}) ->", f'("{full_name}", {given})'
    if method.server_streaming:
        return f"{head} {kind}Iterator[{gives}]:", f"return self._replies{handed_on}"
    if kind:
        return f"async {head} {gives}:", f"return await self._reply{handed_on}"
    return f"{head} {gives}:", f"return self._reply{handed_on}"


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
