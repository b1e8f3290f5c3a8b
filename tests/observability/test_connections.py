"""TLS, credentials and replicas, against real NATS and PostgreSQL."""

import base64
import json
import os
import shutil
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import nats
import nkeys
import psycopg
import pytest

from jurybox.errors import InputError, UnavailableError
from jurybox_cli.waiting import once_reachable
from jurybox_proto.bus_pb2 import Ready
from jurybox_runtime.bus import jetstream
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.operations import Operations
from tests.observability.observers import program
from tests.support.needs import missing
from tests.support.servers import Postgres, free_port, stop
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def pems(tmp_path_factory):
    """Two authorities, and a certificate for loopback that the first has signed."""
    folder = tmp_path_factory.mktemp("pems")
    signed = "-CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    authority = "-addext keyUsage=keyCertSign"
    for name, more in ("ca", authority), ("other-ca", authority), ("leaf", signed):
        options = f"-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} {more}"
        arguments = f"req -x509 {options} -keyout {name}.key -out {name}.crt".split()
        subprocess.run(
            [program("openssl", "openssl"), *arguments], cwd=folder, check=True, capture_output=True
        )
    return folder


@pytest.fixture
def start_nats(tmp_path):
    server = shutil.which("nats-server", path=f"{os.environ['PATH']}:/usr/sbin")

    def start(**settings):
        folder = tmp_path / str(port := free_port())
        settings |= {"listen": f"127.0.0.1:{port}", "server_name": f"n{port}", "ports_file_dir": str(folder)}
        folder.mkdir()
        (folder / "conf").write_text(
            json.dumps(settings | {"jetstream": {"store_dir": str(folder)}}, indent=1)
        )
        command = [server or missing("nats-server", "apt-get install nats-server"), "-c", folder / "conf"]
        stack.callback(stop, subprocess.Popen(command, stderr=subprocess.DEVNULL))
        wait_until(lambda: list(folder.glob("*.ports")))
        return f"127.0.0.1:{port}"

    with ExitStack() as stack:
        yield start


def tls_of(pems):
    files = {"cert_file": "leaf.crt", "key_file": "leaf.key", "ca_file": "ca.crt"}
    return {name: str(pems / file) for name, file in files.items()} | {"verify": True}


async def publish(url, **settings):
    environment = {f"JURYBOX_NATS_{name.upper()}": str(value) for name, value in settings.items()}
    bus = await jetstream.JetStreamBus.connect(url, "test", 1, Operations.from_environment(environment).nats)
    await bus.publish(Topic.JUDGE, Ready())
    await bus.close()


def test_a_run_uses_nats_over_mutual_tls(team, pems, start_nats):
    team.environment |= {
        "JURYBOX_NATS_URL": f"tls://{start_nats(tls=tls_of(pems))}",
        "JURYBOX_NATS_CA": str(pems / "ca.crt"),
        "JURYBOX_NATS_CERT": str(pems / "leaf.crt"),
        "JURYBOX_NATS_KEY": str(pems / "leaf.key"),
    }
    assert team.run().status == 0


async def test_nats_is_refused_with_a_wrong_ca_or_with_no_tls(pems, start_nats, monkeypatch):
    monkeypatch.setattr(jetstream, "CONNECT_SECONDS", 0.9)
    ours = {"cert": pems / "leaf.crt", "key": pems / "leaf.key"}
    secure = f"tls://{start_nats(tls=tls_of(pems))}"
    with pytest.raises(UnavailableError, match="certificate verify failed"):
        await publish(secure, ca=pems / "other-ca.crt", **ours)
    with pytest.raises(UnavailableError, match="secure connection"):
        await publish(f"nats://{start_nats()}", ca=pems / "ca.crt")
    with pytest.raises(InputError, match="JURYBOX_NATS_CA must be a file"):
        await publish(secure, ca=pems / "absent.crt")
    with pytest.raises(InputError, match="the key must be the certificate's"):
        await publish(secure, cert=pems / "leaf.crt", key=pems / "ca.key")


def new_key(prefix):
    return nkeys.from_seed(nkeys.encode_seed(os.urandom(32), prefix))


def token(subject, issuer, **claims):
    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    body = {
        "sub": subject.public_key.decode(),
        "iss": issuer.public_key.decode(),
        "nats": claims | {"version": 2},
    }
    signed = b".".join(
        encoded(json.dumps(part).encode()) for part in ({"typ": "JWT", "alg": "ed25519-nkey"}, body)
    )
    return (signed + b"." + encoded(issuer.sign(signed))).decode()


async def test_a_credentials_file_opens_a_nats_account(start_nats, tmp_path, monkeypatch):
    operator, user = new_key(nkeys.PREFIX_BYTE_OPERATOR), new_key(nkeys.PREFIX_BYTE_USER)
    system, account = new_key(nkeys.PREFIX_BYTE_ACCOUNT), new_key(nkeys.PREFIX_BYTE_ACCOUNT)
    unlimited = dict.fromkeys(("subs", "data", "payload"), -1)
    storage = dict.fromkeys(("conn", "disk_storage", "streams", "consumer"), -1)
    address = start_nats(
        operator=token(operator, operator, type="operator"),
        system_account=system.public_key.decode(),
        resolver="MEMORY",
        resolver_preload={
            system.public_key.decode(): token(system, operator, type="account"),
            account.public_key.decode(): token(account, operator, type="account", limits=unlimited | storage),
        },
    )
    parts = {
        "NATS USER JWT": token(user, account, type="user", **unlimited),
        "USER NKEY SEED": user.seed.decode(),
    }
    text = "".join(
        f"-----BEGIN {name}-----\n{part}\n------END {name}------\n" for name, part in parts.items()
    )
    (tmp_path / "user.creds").write_text(text)
    await publish(f"nats://{address}", creds=tmp_path / "user.creds")
    monkeypatch.setattr(jetstream, "CONNECT_SECONDS", 0.9)
    with pytest.raises(UnavailableError, match="Authorization"):
        await publish(f"nats://{address}")


async def test_the_stream_grows_to_the_replicas_that_are_asked_for(start_nats):
    peers = [f"127.0.0.1:{free_port()}" for _ in range(3)]
    routes = [f"nats://{peer}" for peer in peers]
    url, *_ = [
        f"nats://{start_nats(cluster={'name': 'c', 'listen': peer, 'routes': routes})}" for peer in peers
    ]
    for replicas in 1, 3, 1:
        await once_reachable(lambda replicas=replicas: publish(url, replicas=replicas), 30)
    async with await nats.connect(url) as client:
        assert (await client.jetstream().stream_info(jetstream.STREAM)).config.num_replicas == 3


def test_postgresql_is_used_over_tls_with_the_right_ca_only(team, pems):
    with closing(Postgres()) as postgres:
        url = postgres.new_database()
        with psycopg.connect(url, autocommit=True) as connection:
            folder = Path(connection.execute("SHOW data_directory").fetchone()[0])
            for ending in "crt", "key":
                os.chown(
                    shutil.copy(pems / f"leaf.{ending}", folder / f"server.{ending}"),
                    folder.stat().st_uid,
                    -1,
                )
            connection.execute("ALTER SYSTEM SET ssl = on")
            connection.execute("SELECT pg_reload_conf()")
            wait_until(lambda: connection.execute("SHOW ssl").fetchone() == ("on",))
        team.environment["JURYBOX_DATABASE_URL"] = (
            f"{url}?sslmode=verify-full&sslrootcert={pems}/other-ca.crt"
        )
        refused = team.run()
        assert (refused.status, "certificate verify failed" in refused.output) == (3, True)
        team.environment["JURYBOX_DATABASE_URL"] = f"{url}?sslmode=verify-full&sslrootcert={pems}/ca.crt"
        assert team.run().status == 0
