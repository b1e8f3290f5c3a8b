"""The production values, with every Secret that they can name, as local processes."""

import subprocess
from contextlib import ExitStack, closing

import pytest

from tests.deployment.chart import PRODUCTION, SERVICES, output_of, render
from tests.deployment.node import Node
from tests.deployment.programs import program
from tests.deployment.settings import unread
from tests.support.servers import free_port, stop
from tests.support.team import JURYBOX


@pytest.fixture
def node(tmp_path, postgres):
    """Its NATS asks for a password and a client's certificate. Every other address is on loopback too."""
    values = {
        "grpcTls": {"existingSecret": "nats-tls"},
        "nats": {"replicas": 1, "clientCertificate": {"existingSecret": "nats-tls"}},
        "oidc": {"issuer": f"http://127.0.0.1:{free_port()}"},
        "tracing": {"endpoint": ""},
    }
    with ExitStack() as stack:
        node = stack.enter_context(closing(Node(tmp_path, render(values, "--values", PRODUCTION), {})))
        certificate, key, port = tmp_path / "tls.crt", tmp_path / "tls.key", str(free_port())
        names = f"subjectAltName=IP:127.0.0.1,IP:{node.addresses['gateway']}"
        request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-addext", names]
        output_of([program("openssl"), *request, "-keyout", key, "-out", certificate])
        nats = [program("nats-server"), "-js", "-sd", tmp_path, "-a", "127.0.0.1", "-p", port]
        nats += ["--user", "jurybox", "--pass", "word", "--tlsverify", "--tlscacert", certificate]
        stack.callback(
            stop,
            subprocess.Popen([*nats, "--tlscert", certificate, "--tlskey", key], stderr=subprocess.DEVNULL),
        )
        public = certificate.read_text()
        node.secrets |= {
            "jurybox-database": {"url": postgres.new_database(), "ca.crt": public},
            "jurybox-oidc": {"client-secret": "secret-of-the-client"},
            "jurybox-operator": {"token": "token-of-the-operator"},
            "jurybox-providers": {"llm": "key-of-the-provider"},
            "nats-auth": {"url": f"tls://jurybox:word@127.0.0.1:{port}"},
            "nats-tls": {"ca.crt": public, "tls.crt": public, "tls.key": key.read_text()},
        }
        yield node


def test_a_gateway_starts_from_existing_secrets_and_helm_tests_client_reaches_it_by_tls(node):
    for name in "gateway", "migrate":
        node.start(name)
    node.wait_until_ready("gateway")
    node.mount("test")
    variables = node.variables("test")
    assert variables["JURYBOX_SERVER"].startswith("https://")
    output_of([JURYBOX, "runs"], env=variables)


def test_jurybox_reads_every_setting_that_the_chart_gives_it(node):
    for name in *SERVICES, "migrate", "test":
        node.mount(name)
        assert unread(node.variables(name)) == set()
    assert unread({"JURYBOX_MISSPELT": "1"}) == {"JURYBOX_MISSPELT"}
