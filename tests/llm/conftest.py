import os
import shutil
import subprocess
from urllib.error import URLError
from urllib.request import urlopen

import pytest

from tests.support.servers import free_port, stop
from tests.support.waiting import wait_until


@pytest.fixture(scope="session")
def llama():
    """A `models` entry for a llama.cpp server that the tests start."""
    program, model = shutil.which("llama-server"), os.environ.get("JURYBOX_TEST_GGUF")
    if not (program and model):
        pytest.fail("needs llama-server on PATH, and JURYBOX_TEST_GGUF set to a model's file", pytrace=False)
    port = free_port()
    options = [
        "-m",
        model,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--offline",
        "--no-ui",
        "-c",
        "8192",
        "-np",
        "1",
    ]
    server = subprocess.Popen([program, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def is_ready():
        assert server.poll() is None, "llama-server stopped"
        try:
            with urlopen(f"http://127.0.0.1:{port}/health"):
                return True
        except URLError:
            return False

    try:
        wait_until(is_ready)
        yield {
            "base_url": f"http://127.0.0.1:{port}/v1",
            "model": "smol",
            "concurrency": 1,
            "max_tokens": 256,
            "timeout_seconds": 600,
        }
    finally:
        stop(server)
