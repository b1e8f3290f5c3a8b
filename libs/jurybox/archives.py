"""Checks of a zip before it is unpacked. Call them `confined`, since even its list of files can be vast."""

import zipfile
import zlib
from pathlib import Path

from jurybox.errors import InputError

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_MEMBERS = 50_000
# RuntimeError is how zipfile reports a password or an unknown compression.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def check_size(name: str, archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name}: it unpacks to over {MAX_UNPACKED_BYTES:,} bytes or {MAX_MEMBERS:,} files. Split it."
        )


def check_whole(name: str, path: Path) -> None:
    """After this, every member can be read, a part at a time."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(name, archive)
            # zipfile unpacks bzip2 and LZMA with no bound, whatever size a member states.
            kinds = {member.compress_type for member in archive.infolist()}
            if kinds <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED} and archive.testzip() is None:
                return
    except DAMAGE:
        pass
    raise InputError(f"{name}: it is damaged or locked, or is not packed with Deflate. Download it again.")
