"""Real NATS, PostgreSQL and Jurybox servers on loopback."""

import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import uuid
from contextlib import closing
from pathlib import Path

import psycopg

from tests.support.needs import missing
from tests.support.team import JURYBOX, clean_environment
from tests.support.waiting import PATIENCE_SECONDS, wait_until

TOKEN = "token-for-tests"
# For tests that wait for a lease to end. On a busy machine, a live worker would lose a shorter one.
SHORT_LEASE_SECONDS = 8


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def stop(process):
    process.terminate()
    try:
        process.wait(PATIENCE_SECONDS)
    finally:
        process.kill()


class Nats:
    def __init__(self, folder, *options):
        self._program = shutil.which("nats-server", path=f"{os.environ['PATH']}:/usr/sbin")
        if not self._program:
            missing("nats-server", "apt-get install nats-server")
        self._folder = Path(folder)
        self._options = ["-js", "-a", "127.0.0.1", "-sd", folder, "--ports_file_dir", folder, *options]
        self._port = -1
        self.start()

    def start(self):
        self._folder.mkdir(exist_ok=True)
        command = [self._program, "-p", str(self._port), *self._options]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        written = f"*_{self.process.pid}.ports"
        ports = wait_until(lambda: "".join(path.read_text() for path in self._folder.glob(written)))
        self.url = json.loads(ports)["nats"][0]
        self._port = int(self.url.rpartition(":")[2])

    def restart_empty(self):
        self.close()
        shutil.rmtree(self._folder)
        self.start()

    def close(self):
        stop(self.process)


class Postgres:
    FAST, IMMEDIATE = signal.SIGINT, signal.SIGQUIT  # its ways to shut down

    def __init__(self):
        folders = [
            *sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True),
            os.environ["PATH"],
        ]
        initdb = shutil.which("initdb", path=":".join(folders))
        if not initdb:
            missing("PostgreSQL", "apt-get install postgresql")
        # PostgreSQL will not run as root, and another user cannot enter pytest's folders.
        self._folder = tempfile.mkdtemp(prefix="jurybox-postgres-")
        self._user = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}
        if self._user:
            shutil.chown(self._folder, "nobody")
        options = ["-U", "jurybox", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, "-D", self._folder, *options], check=True, capture_output=True, **self._user)
        self._program, self._port = Path(initdb).with_name("postgres"), free_port()
        self._url = f"postgresql://jurybox@127.0.0.1:{self._port}"
        self.start()

    def start(self):
        command = [self._program, "-D", self._folder, "-h", "127.0.0.1", "-p", str(self._port), "-k", ""]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._user)
        wait_until(self._answers)

    def shut_down(self, way):
        self.process.send_signal(way)
        self.process.wait(PATIENCE_SECONDS)

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(f"{self._url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self._url}/{name}"

    def close(self):
        self.shut_down(self.FAST)
        shutil.rmtree(self._folder)

    def _answers(self):
        try:
            psycopg.connect(f"{self._url}/postgres").close()
        except psycopg.OperationalError:
            return False
        return True


class Installation:
    """`jurybox serve` processes that share their settings. PROCESS_NUMBER is each one's place in the list."""

    def __init__(self, folder, **settings):
        self._folder = folder
        ports = {"JURYBOX_HTTP_PORT": "0", "JURYBOX_GRPC_PORT": "0"}
        self.settings = {
            "JURYBOX_HOME": str(folder / "server-home"),
            "JURYBOX_TOKEN": TOKEN,
            **ports,
            **settings,
        }
        self.processes = []
        self._logs = []

    def serve(self, *groups):
        """Start a process for each group of services, and wait until all are up."""
        started = []
        for group in groups:
            self._logs.append(self._folder / f"serve-{len(self._logs)}.log")
            with self._logs[-1].open("w") as log:
                command = [JURYBOX, "serve", *group.split()]
                environment = clean_environment(**self.settings, PROCESS_NUMBER=str(len(self.processes)))
                process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            self.processes.append(process)
            started.append((process, self._logs[-1]))
        for process, log in started:
            wait_until(
                lambda process=process, log=log: "Serving" in log.read_text() or process.poll() is not None,
            )
            assert process.poll() is None, log.read_text()
        return [process for process, _ in started]

    def sql(self, statement, *values):
        """On the embedded database, for what no call shows or brings about."""
        path = Path(self.settings["JURYBOX_HOME"], "jurybox.db")
        with closing(sqlite3.connect(path, timeout=PATIENCE_SECONDS)) as database, database:
            return database.execute(statement, values).fetchall()

    @property
    def log(self):
        return "".join(log.read_text() for log in self._logs)

    @property
    def address(self):
        return re.findall(r"JURYBOX_SERVER=(\S+)", self.log)[-1]

    @property
    def client_settings(self):
        return {"JURYBOX_SERVER": self.address, "JURYBOX_TOKEN": TOKEN}

    def close(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            stop(process)
