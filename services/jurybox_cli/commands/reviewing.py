"""review: open a queue in the browser."""

import asyncio
import os
import secrets
import socket
import threading
import webbrowser
from contextlib import suppress

from jurybox.api import Api
from jurybox.errors import InputError, NotFoundError
from jurybox_cli.connection import connect
from jurybox_cli.process import Exit, favour_requests
from jurybox_cli.terminal import say
from jurybox_cli.wiring import WORKERS, log_outage, project_of, running
from jurybox_gateway import http_server
from jurybox_gateway.access.caller import OPERATORS_TOKEN
from jurybox_gateway.access.gatekeeper import Gatekeeper
from jurybox_gateway.handlers import Handlers
from jurybox_gateway.people import roles
from jurybox_gateway.web.app import pages_app
from jurybox_proto.people_pb2 import CreateLinkRequest
from jurybox_proto.service_pb2 import GetRunRequest, ListRunsRequest
from jurybox_runtime.calls.access import OperatorAccess
from jurybox_runtime.calls.keyring import KeyringAccess
from jurybox_runtime.calls.own_variables import NotedVariables
from jurybox_runtime.settings import LOOPBACK, Settings


async def review(settings: Settings, run_id: str, reviewer: str, browser: bool) -> Exit:
    if settings.server:
        async with connect(settings) as client:
            link = await _announced_link(client, run_id, reviewer)
        if browser:
            webbrowser.open(link)
    else:
        await _review_here(settings, run_id, reviewer, browser)
    return Exit.DONE


async def _review_here(settings: Settings, run_id: str, reviewer: str, browser: bool) -> None:
    """A run that a command started goes on with the same variables. Nobody can send them elsewhere."""
    listed = OperatorAccess(os.environ, settings.allowed_hosts or ("*",), settings.credentials)
    access = KeyringAccess(NotedVariables(listed, os.environ, settings.home), settings.home)
    async with running(settings, WORKERS, access, secrets.token_hex(8), log_outage) as runtime:
        project = await project_of(settings, runtime)
        if not await _has_runs(Handlers(runtime, project)):
            raise NotFoundError("There are no runs yet. Start one with `jurybox run`.")
        with _listener(settings.http_port) as listener:
            url = http_server.local_url(listener)
            gatekeeper = Gatekeeper(runtime, "", str(url))
            favour_requests()
            pages = await pages_app(gatekeeper, url)
            api = await gatekeeper.enter(project, OPERATORS_TOKEN)
            link = await _announced_link(api, run_id, reviewer)
            async with http_server.serving(pages, listener):
                if browser:  # some browsers do not return until they are closed
                    threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
                with suppress(asyncio.CancelledError):
                    say("Each label is saved as it is given. Press Ctrl-C to stop.")
                    await asyncio.Event().wait()


async def _has_runs(api: Api) -> bool:
    return bool((await api.list_runs(ListRunsRequest(page_size=1))).runs)


def _listener(port: int) -> socket.socket:
    """On loopback whatever JURYBOX_HOST says, since these pages act with the user's own keys."""
    try:
        return http_server.listen(LOOPBACK[0], port)
    except InputError:
        return http_server.listen(LOOPBACK[0], 0)


async def _announced_link(api: Api, run_id: str, reviewer: str) -> str:
    queue = f"/review/{(await api.get_run(GetRunRequest(run_id=run_id))).run.id}" if run_id else "/review"
    link = (await api.create_link(CreateLinkRequest(name=reviewer))).link
    roles.require(link.person, "reviewer")
    address = f"{link.url}?next={queue}"
    say(f"Label as {link.person.name or 'the owner'}. This link works once:\n{address}")
    return address
