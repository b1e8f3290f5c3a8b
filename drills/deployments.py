"""Where a drill's run takes place."""

import json
import subprocess
from abc import ABC, abstractmethod
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import psycopg

from drills.checks import HANG_SECONDS
from drills.commands import Command
from drills.scene import Scene
from drills.suites import KEY
from jurybox.api import label_parts
from jurybox.errors import JuryboxError
from jurybox.records import read_records
from jurybox.sync_client import SyncClient
from jurybox_proto.projects_pb2 import CreateProjectRequest
from tests.support.servers import TOKEN, Installation, Nats, Postgres, free_port

SERVICES = ("gateway", "generator", "collector", "annotation", "judge-runner", "judge-runner", "aggregator")


class Deployment(ABC):
    """`settings` are those of a command that uses it."""

    settings: dict[str, str]

    def __init__(self, stack: ExitStack, folder: Path, scene: Scene) -> None:
        self.folder = folder

    @abstractmethod
    def add_project(self, name: str) -> None: ...

    @abstractmethod
    def import_labels(self, sheet: Path) -> bool:
        """Whether they were acknowledged."""


class Embedded(Deployment):
    def __init__(self, stack: ExitStack, folder: Path, scene: Scene) -> None:
        super().__init__(stack, folder, scene)
        self.settings = {"JURYBOX_HOME": str(folder / "home"), KEY: "command"}

    @property
    def home(self) -> Path:
        return Path(self.settings["JURYBOX_HOME"])

    def add_project(self, name: str) -> None:
        Command(self.settings, "projects", "create", name).expect()

    def import_labels(self, sheet: Path) -> bool:
        return Command(self.settings, "labels", "import", sheet).wait() == 0


class Hosted(Deployment):
    """A process for each service, and a second judge-runner."""

    def __init__(self, stack: ExitStack, folder: Path, scene: Scene) -> None:
        super().__init__(stack, folder, scene)
        self.postgres = stack.enter_context(closing(Postgres()))
        self.nodes = [stack.enter_context(closing(node)) for node in self._start_nats()]
        self.installation = Installation(
            folder,
            JURYBOX_DATABASE_URL=self.postgres.new_database(),
            JURYBOX_NATS_URL=",".join(node.url for node in self.nodes),
            JURYBOX_NATS_REPLICAS=str(len(self.nodes)),
            JURYBOX_GRPC_PORT=str(free_port()),
            JURYBOX_METRICS_PORT="0",
            JURYBOX_LEASE_SECONDS=str(scene.lease_seconds),
            JURYBOX_ALLOWED_HOSTS="127.0.0.1",
            JURYBOX_CREDENTIALS=json.dumps({KEY: {"env": "PROCESS_NUMBER", "url": scene.stand_in.url}}),
        )
        stack.callback(self.installation.close)
        self.services: dict[subprocess.Popen[bytes], str] = {}
        self.serve(*SERVICES)
        self.settings = self.installation.client_settings
        self._client = stack.enter_context(SyncClient(self.installation.address, TOKEN))

    def add_project(self, name: str) -> None:
        self._client.create_project(CreateProjectRequest(project=name))

    def import_labels(self, sheet: Path) -> bool:
        """Through the client, since a command would spend most of the fault starting."""
        try:
            self._client.import_labels(label_parts(read_records(sheet)))
        except JuryboxError:
            return False
        return True

    def serve(self, *services: str) -> None:
        self.services |= zip(self.installation.serve(*services), services, strict=True)

    def process_of(self, service: str) -> "subprocess.Popen[bytes]":
        return next(process for process, name in self.services.items() if name == service)

    def caller(self, key: str) -> "subprocess.Popen[bytes]":
        process: subprocess.Popen[bytes] = self.installation.processes[int(key)]
        return process

    def replace(self, process: "subprocess.Popen[bytes]") -> int:
        """Once it has ended, start another. Returns its exit status."""
        status = process.wait(HANG_SECONDS)
        self.serve(self.services.pop(process))
        return status

    def connect(self) -> psycopg.Connection[Any]:
        return psycopg.connect(self.installation.settings["JURYBOX_DATABASE_URL"])

    def _start_nats(self) -> list[Nats]:
        return [Nats(self.folder / "nats")]


class Clustered(Hosted):
    """With three NATS nodes, each of which has a copy of the stream. A node's name is its place."""

    def _start_nats(self) -> list[Nats]:
        routes = [f"nats://127.0.0.1:{free_port()}" for _ in range(3)]
        cluster = "--cluster_name", "drills", "--routes", ",".join(routes)
        return [
            Nats(self.folder / f"nats{place}", "--name", str(place), "--cluster", route, *cluster)
            for place, route in enumerate(routes)
        ]
