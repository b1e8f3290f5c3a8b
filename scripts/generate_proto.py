"""Generate libs/jurybox_proto from proto/, or with --check fail if it is out of date."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "libs" / "jurybox_proto"


def generate() -> dict[str, str]:
    """The text of each generated file, by name."""
    sources = sorted((ROOT / "proto").rglob("*.proto"))
    with_services = [path for path in sources if "\nservice " in path.read_text("utf-8")]
    plugins = Path(sys.executable).parent
    with tempfile.TemporaryDirectory() as folder:
        for outputs, paths in (("python", "mypy"), sources), (("grpc_python", "mypy_grpc"), with_services):
            command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}"]
            command += [f"--plugin={plugins}/protoc-gen-{name}" for name in ("mypy", "mypy_grpc")]
            command += [f"--{name}_out={'quiet:' if 'mypy' in name else ''}{folder}" for name in outputs]
            if paths:
                subprocess.run([*command, *map(str, paths)], check=True)
        return {path.name: relocated(path.read_text("utf-8")) for path in Path(folder).rglob("*_pb2*")}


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
