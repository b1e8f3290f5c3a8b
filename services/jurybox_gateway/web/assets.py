"""Style sheets, scripts and the icon. An asset's address holds its hash, so browsers keep it for good."""

import gzip
import hashlib
import mimetypes
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Request, Response

router = APIRouter()


class _Asset(NamedTuple):
    version: str
    content: bytes
    compressed: bytes


def static(name: str) -> str:
    """The address of a file in web/static or pages/static."""
    return f"/static/{_assets()[name].version}/{name}"


@router.get("/static/{version}/{name}")
async def asset(request: Request, version: str, name: str) -> Response:
    if (found := _assets().get(name)) is None:
        raise HTTPException(404)
    # During an upgrade, another gateway's page may ask for a version that this one lacks.
    caching = "public, max-age=31536000, immutable" if version == found.version else "no-store"
    headers, content = {"Cache-Control": caching, "Vary": "Accept-Encoding"}, found.content
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"], content = "gzip", found.compressed
    return Response(content, headers=headers, media_type=mimetypes.guess_type(name)[0])


@cache
def _assets() -> dict[str, _Asset]:
    folders = [files(f"jurybox_gateway.{package}") / "static" for package in ("pages", "web")]
    contents = {file.name: file.read_bytes() for folder in folders for file in folder.iterdir()}
    return {
        name: _Asset(hashlib.sha256(content).hexdigest()[:12], content, gzip.compress(content))
        for name, content in contents.items()
    }
