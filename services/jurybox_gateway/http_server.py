"""The HTTP port of every `serve` process."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from sqlalchemy import select

from jurybox.errors import InputError, UnavailableError
from jurybox_runtime.store.database import Database


def application(database: Database) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.get("/healthz")
    async def health() -> JSONResponse:
        try:
            await database.read(lambda connection: connection.scalar(select(1)))
        except UnavailableError:
            return JSONResponse({"status": "the database is out of reach"}, status_code=503)
        return JSONResponse({"status": "ok"})

    return app


class HttpServer(uvicorn.Server):
    def __init__(self, database: Database) -> None:
        super().__init__(
            uvicorn.Config(application(database), log_config=None, access_log=False, lifespan="off")
        )
        self._serving: asyncio.Task[None] | None = None

    async def start(self, host: str, port: int) -> int:
        try:
            listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except OSError as error:
            raise InputError(
                f"Cannot listen on {host}:{port}: {error.strerror}. Choose a free JURYBOX_HTTP_PORT."
            ) from None
        self._serving = asyncio.create_task(self.serve([listener]))
        return int(listener.getsockname()[1])

    async def stop(self) -> None:
        self.should_exit = True
        if self._serving:
            await self._serving

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The process handles its own signals, since it has work to hand back first."""
        yield
