"""A real `jurybox serve` on a team's home, and ways to use it as any role."""

import asyncio
import re
import secrets
import threading
from contextlib import closing, contextmanager
from copy import copy

import grpc
import httpx2
from google.protobuf.message_factory import GetMessageClass

from jurybox.connection import OPTIONS
from jurybox.sync_client import SyncClient
from jurybox_proto.calls_pb2 import SERVICES
from jurybox_proto.run_pb2 import RUN_STATE_RUNNING
from jurybox_proto.service_pb2 import WatchRunRequest
from tests.support.servers import TOKEN, Installation
from tests.support.stand_in import StandIn
from tests.support.team import Result, Team
from tests.support.waiting import PATIENCE_SECONDS

NAMES = {"admin": "Olive", "editor": "Eddie", "viewer": "Vera", "reviewer": "Rita", "operator": "Otto"}
METHODS = {method.name: method for service in SERVICES for method in service.methods}


class Site(Installation):
    def __init__(self, team, **settings):
        self.project = ""
        super().__init__(team.folder, **team.environment | settings)
        self.team = team
        self._clients = []
        self.serve("")
        # Other channels to the address share its connection while this one is open.
        self._channel = grpc.insecure_channel(self.address, OPTIONS)
        self.url = re.search(r"Health: (\S+)/healthz", self.log)[1]
        self.owners_link = next(iter(re.findall(r"\S+/sign-in/\S+", self.log)), None)  # a hosted one has none

    @contextmanager
    def new_project(self, team):
        """The same server for another team, in an empty project. It is far quicker than another server."""
        view = copy(self)
        view.team, view.project, view.owners_link = team, f"p{secrets.token_hex(4)}", None
        (team.folder / "home").symlink_to(self.settings["JURYBOX_HOME"])
        self.call("CreateProject", project=view.project)
        yield view
        for run in view.call("ListRuns").runs:  # their models are about to go
            if run.state == RUN_STATE_RUNNING:
                view.call("CancelRun", run_id=run.id)

    @property
    def client_settings(self):
        return super().client_settings | ({"JURYBOX_PROJECT": self.project} if self.project else {})

    def call(self, method, project="", /, **fields):
        """One gRPC call, as in `site.call("GetRun", run_id=run)`. An upload goes in one part."""
        described = METHODS[method]
        request = GetMessageClass(described.input_type)(**fields)
        send = self._channel.unary_unary(f"/{described.containing_service.full_name}/{method}")
        metadata = [("authorization", f"Bearer {TOKEN}"), ("jurybox-project", project or self.project)]
        reply = send(request.SerializeToString(), metadata=metadata)
        return GetMessageClass(described.output_type).FromString(reply)

    def at_rest(self, run_id):
        """The run, once it has stopped. Asking again and again would cost more than the run."""
        with SyncClient(self.address, TOKEN, self.project) as client:
            return list(client.watch_run(WatchRunRequest(run_id=run_id)))[-1].run

    def link(self, role="admin", name=None, project=""):
        """A sign-in link for a person of that role, who is invited if they are new."""
        name = name or NAMES[role]
        if role == "operator":
            return self.call("CreateOperatorLink").link
        if name in [person.name for person in self.call("ListPeople", project).people]:
            return self.call("CreateLink", project, name=name).link
        return self.call("InvitePerson", project, name=name, role=f"ROLE_{role.upper()}").link

    def token(self, role, project=""):
        return self.call("CreateToken", project, name=role, role=f"ROLE_{role.upper()}").secret

    def stranger(self):
        """An HTTP client that is not signed in. It does not follow redirects."""
        # The pages are plain http, and loading the certificates would take longer than most tests.
        self._clients.append(
            httpx2.Client(base_url=self.url, trust_env=False, timeout=PATIENCE_SECONDS, verify=False)
        )
        return self._clients[-1]

    def client(self, role="admin", name=None, project=""):
        """A signed-in HTTP client that follows redirects, and sends the CSRF token as a header."""
        client, link = self.stranger(), self.link(role, name, project)
        assert client.post(f"/sign-in/{link.secret}", data={"name": NAMES[role]}).status_code == 303
        page = client.get("/sign-out", params={"project": project or self.project})
        token = re.search(r'name="csrf-token" content="(\w+)"', page.text)[1]
        client.headers["X-CSRF-Token"], client.follow_redirects = token, True
        return client

    def jurybox(self, *arguments, out=None):
        """A command against this server. Unlike the team's, it can be called from an async test."""
        team = copy(self.team)
        team.environment = team.environment | self.client_settings
        if threading.current_thread() is threading.main_thread() and not asyncio._get_running_loop():
            return team.jurybox(*arguments, out=out)  # which spares it a process
        command = team.start(*arguments)
        output = command.communicate()[0]
        return Result(command.returncode, output, out)

    def run(self, *options):
        """Run the team's suite on this server, and return the run's id."""
        out = self.team.folder / "site-out"
        result = self.jurybox("run", self.team.save_suite(), "--out", out, *options, out=out)
        assert result.status in (0, 1, 3), result.output
        return result.report["run_id"]

    def close(self):
        for client in self._clients:
            client.close()
        self._channel.close()
        super().close()


@contextmanager
def own_site(folder):
    """A server with a team and a stand-in of its own."""
    with closing(StandIn()) as stand_in, closing(Site(Team(folder, stand_in))) as started:
        yield started
