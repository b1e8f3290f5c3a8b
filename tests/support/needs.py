"""What to do when a test needs something that this machine lacks."""

import os

import pytest


def missing(what, install):
    """Skip with the install command. `.ci/run` installs everything, so there a gap is a failure."""
    message = f"needs {what}: {install}"
    if os.environ.get("JURYBOX_TESTS_REQUIRE_SERVERS"):
        pytest.fail(message)
    pytest.skip(message)
