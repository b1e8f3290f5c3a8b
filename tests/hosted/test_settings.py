"""A wrong setting is named."""

import socket

import pytest

from tests.support.servers import free_port


@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        ({}, ["judge-runer"], "Did you mean 'judge-runner'?"),
        ({}, ["collector"], "Set JURYBOX_NATS_URL"),
        ({"JURYBOX_GRPC_PORT": "70000"}, [], "JURYBOX_GRPC_PORT must be a port number"),
        ({"JURYBOX_CREDENTIALS": '{"KEY": "sk-123"}'}, [], "JURYBOX_CREDENTIALS must be JSON like"),
        ({"JURYBOX_DATABASE_URL": "mysql://localhost/x"}, [], "must be like postgresql://"),
    ],
)
def test_serve_refuses_a_wrong_setting(team, settings, arguments, message):
    team.environment |= settings
    result = team.jurybox("serve", *arguments)
    assert (result.status, message in result.output, "sk-123" in result.output) == (2, True, False)


@pytest.mark.parametrize("name", ["JURYBOX_HTTP_PORT", "JURYBOX_GRPC_PORT"])
def test_serve_names_a_port_that_is_taken(team, name):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        team.environment |= {
            "JURYBOX_HTTP_PORT": "0",
            "JURYBOX_GRPC_PORT": "0",
            name: str(taken.getsockname()[1]),
        }
        process = team.start("serve")
        assert (f"Choose a free {name}" in process.communicate()[0], process.returncode) == (True, 2)


@pytest.mark.parametrize(
    ("name", "scheme"), [("JURYBOX_DATABASE_URL", "postgresql"), ("JURYBOX_NATS_URL", "nats")]
)
def test_a_server_that_is_down_is_named_without_its_password(team, stand_in, name, scheme):
    team.environment[name] = f"{scheme}://user:canary-123@127.0.0.1:{free_port()}"
    result = team.run()
    assert (result.status, name in result.output, "canary-123" in result.output, stand_in.calls) == (
        3,
        True,
        False,
        [],
    )
