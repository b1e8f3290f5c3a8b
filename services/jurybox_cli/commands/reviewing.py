"""review: open a queue in the browser."""

import asyncio
import os
import secrets
import socket
import threading
import webbrowser
from contextlib import suppress

from yarl import URL

from jurybox.api import Api
from jurybox.client import Client
from jurybox.errors import InputError
from jurybox_cli.process import Exit
from jurybox_cli.terminal import say
from jurybox_cli.wiring import PROJECT, WORKERS, log_outage, running
from jurybox_gateway import http_server
from jurybox_gateway.handlers import Handlers
from jurybox_gateway.people import roles
from jurybox_proto.people_pb2 import CreateLinkRequest
from jurybox_proto.service_pb2 import GetRunRequest
from jurybox_runtime.calls.access import UserAccess
from jurybox_runtime.calls.keyring import KeyringAccess
from jurybox_runtime.settings import LOOPBACK, Settings


class _OwnKeys(KeyringAccess):
    """The user's own variables, and then pasted keys. A server's keyring reads no variable."""

    def secret(self, name: str, url: URL) -> str:
        with suppress(InputError):
            return self._inner.secret(name, url)
        with suppress(InputError):
            return super().secret(name, url)
        raise InputError(f"Set the variable that holds the key for {url.host}, or paste it in the suite.")


async def review(settings: Settings, run_id: str, reviewer: str, browser: bool) -> Exit:
    if settings.server:
        async with Client(settings.server, settings.token) as client:
            link = await _announced_link(client, run_id, reviewer)
        if browser:
            webbrowser.open(link)
    else:
        await _review_here(settings, run_id, reviewer, browser)
    return Exit.DONE


async def _review_here(settings: Settings, run_id: str, reviewer: str, browser: bool) -> None:
    """With the user's own variables, so that a run which a command started can go on with the same keys."""
    access = _OwnKeys(UserAccess(os.environ), settings.home)
    async with running(settings, WORKERS, access, secrets.token_hex(8), log_outage) as runtime:
        if runtime.database.is_blank:
            raise InputError(f"There are no runs in {settings.home}. Start one with `jurybox run`.")
        with _listener(settings.http_port) as listener:
            api = Handlers(runtime, PROJECT)
            pages = await http_server.pages_app(runtime.database, api, http_server.local_url(listener))
            link = await _announced_link(api, run_id, reviewer)
            async with http_server.serving(pages, listener):
                if browser:  # some browsers do not return until they are closed
                    threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
                with suppress(asyncio.CancelledError):
                    say("Each label is saved as it is given. Press Ctrl-C to stop.")
                    await asyncio.Event().wait()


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
