"""The port that Prometheus and Kubernetes ask. It has no sign-in, so it shows no user's data."""

import socket
from contextlib import suppress

from fastapi import FastAPI, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from jurybox.errors import InputError
from jurybox_gateway import http_server
from jurybox_runtime.operations import METRICS_PORT
from jurybox_runtime.telemetry.gauges import InstallationGauges, ProcessGauges
from jurybox_runtime.telemetry.metrics import Metrics
from jurybox_runtime.vitals import Vitals

_VARIABLE = "JURYBOX_METRICS_PORT"
# One service reports on the whole installation, which spares the database the same queries from all.
_SURVEYOR = "aggregator"


def listen(host: str, port: int | None) -> socket.socket:
    if port is None:
        with suppress(InputError):  # a second server on a laptop
            return http_server.listen(host, METRICS_PORT, _VARIABLE)
    return http_server.listen(host, port or 0, _VARIABLE)


def operations_app(services: list[str], vitals: Vitals, metrics: Metrics) -> FastAPI:
    app, installation = FastAPI(openapi_url=None), InstallationGauges()
    metrics.registry.register(installation)
    metrics.registry.register(ProcessGauges(services, vitals))

    @app.get("/metrics")
    async def scrape() -> Response:
        await vitals.check_database()
        if _SURVEYOR in services and vitals.database and not vitals.draining:
            await installation.refresh(vitals.database)
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    @app.get("/startupz")
    async def started() -> Response:
        return _verdict(vitals.unstarted)

    @app.get("/readyz")
    async def ready() -> Response:
        await vitals.check_database()
        return _verdict(vitals.unready)

    @app.get("/livez")
    async def live() -> Response:
        return _verdict(vitals.stuck)

    return app


def _verdict(problem: str) -> Response:
    return PlainTextResponse(f"{problem or 'ok'}\n", 503 if problem else 200)
