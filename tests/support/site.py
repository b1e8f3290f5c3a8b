"""A real `jurybox serve` on a team's home, and ways to use it as any role."""

import re
import subprocess

import grpc
import httpx2
from google.protobuf.message_factory import GetMessageClass

from jurybox_proto.calls_pb2 import SERVICES
from tests.support.servers import TOKEN, Installation
from tests.support.team import JURYBOX, Result, clean_environment

NAMES = {"admin": "Olive", "editor": "Eddie", "viewer": "Vera", "reviewer": "Rita", "operator": "Otto"}
METHODS = {method.name: method for service in SERVICES for method in service.methods}


class Site(Installation):
    def __init__(self, team, **settings):
        super().__init__(team.folder, **team.environment | settings)
        self.team = team
        self._clients = []
        self.serve("")
        self.url = re.search(r"Health: (\S+)/healthz", self.log)[1]
        self.owners_link = next(iter(re.findall(r"\S+/sign-in/\S+", self.log)), None)  # a hosted one has none

    def call(self, method, project="", /, **fields):
        """One gRPC call that streams nothing, as in `site.call("GetRun", run_id=run)`."""
        described = METHODS[method]
        request = GetMessageClass(described.input_type)(**fields)
        with grpc.insecure_channel(self.address) as channel:
            send = channel.unary_unary(f"/{described.containing_service.full_name}/{method}")
            metadata = [("authorization", f"Bearer {TOKEN}"), ("jurybox-project", project)]
            reply = send(request.SerializeToString(), metadata=metadata)
        return GetMessageClass(described.output_type).FromString(reply)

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
        self._clients.append(httpx2.Client(base_url=self.url, trust_env=False, timeout=60))
        return self._clients[-1]

    def client(self, role="admin", name=None, project=""):
        """A signed-in HTTP client that follows redirects, and sends the CSRF token as a header."""
        client, link = self.stranger(), self.link(role, name, project)
        assert client.post(f"/sign-in/{link.secret}", data={"name": NAMES[role]}).status_code == 303
        page = client.get("/sign-out", params={"project": project})
        token = re.search(r'name="csrf-token" content="(\w+)"', page.text)[1]
        client.headers["X-CSRF-Token"], client.follow_redirects = token, True
        return client

    def jurybox(self, *arguments, out=None):
        """A command against this server. Unlike the team's, it can be called from an async test."""
        environment = clean_environment(**self.team.environment | self.client_settings)
        done = subprocess.run(
            [JURYBOX, *map(str, arguments)], env=environment, capture_output=True, text=True
        )
        return Result(done.returncode, done.stdout + done.stderr, out)

    def run(self, *options):
        """Run the team's suite on this server, and return the run's id."""
        out = self.team.folder / "site-out"
        result = self.jurybox("run", self.team.save_suite(), "--out", out, *options, out=out)
        assert result.status in (0, 1, 3), result.output
        return result.report["run_id"]

    def close(self):
        for client in self._clients:
            client.close()
        super().close()
