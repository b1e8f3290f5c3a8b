"""The HTTP port of every `serve` process, and its health."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from yarl import URL

from jurybox.errors import InputError, UnavailableError
from jurybox_runtime.store.database import Database

GRACE_SECONDS = 2


def listen(host: str, port: int, variable: str = "JURYBOX_HTTP_PORT") -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose a free {variable}."
        ) from None


def local_url(listener: socket.socket) -> URL:
    """Where a browser on this machine finds the listener."""
    host, port = listener.getsockname()[:2]
    return URL.build(scheme="http", host={"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port=port)


def health_app(database: Database) -> FastAPI:
    # Behind a proxy, FastAPI's redirect from "/runs/" would name the wrong scheme and host.
    app = FastAPI(openapi_url=None, redirect_slashes=False)

    @app.get("/healthz")
    async def health() -> JSONResponse:
        try:
            await database.ping()
        except UnavailableError:
            return JSONResponse({"status": "the database is out of reach"}, status_code=503)
        return JSONResponse({"status": "ok"})

    return app


@asynccontextmanager
async def serving(app: FastAPI, listener: socket.socket) -> AsyncIterator[None]:
    server = _Server(
        uvicorn.Config(
            app,
            log_config=None,
            access_log=False,  # it would hold sign-in links
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
    )
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await task


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The process handles its own signals, since it has work to hand back first."""
        yield
