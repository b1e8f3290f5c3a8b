"""Every example in docs/api.md runs, in order, and prints what the manual says that it does."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.api.calling import url_of
from tests.support.needs import missing
from tests.support.team import clean_environment

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(
    r"```(python|sh)\n(.*?)```\n(?:\n```text\n(.*?)```)?", (ROOT / "docs/api.md").read_text(), re.DOTALL
)
PROGRAMS = {"python": None, "curl": "apt-get install curl", "grpcurl": "micromamba install grpcurl"}


def program_of(language, code):
    return language if language == "python" else "grpcurl" if "grpcurl" in code else "curl"


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_examples_run(team, server, client, program):
    if PROGRAMS[program] and not shutil.which(program):
        missing(program, PROGRAMS[program])
    team.suite["name"] = "hr-bot"
    client.run_suite(team.save_suite(), fresh=True)
    environment = clean_environment(**server.client_settings, JURYBOX_URL=url_of(server))
    examples = [example for example in EXAMPLES if program_of(*example[:2]) == program]
    assert examples
    for language, code, shown in examples:
        command = [sys.executable, "-c"] if language == "python" else ["bash", "-eo", "pipefail", "-c"]
        printed = subprocess.check_output([*command, code], cwd=team.folder, env=environment, text=True)
        assert re.fullmatch(
            ".*".join(map(re.escape, (shown or "…").strip().split("…"))), printed.strip(), re.DOTALL
        ), printed


def test_a_change_that_would_break_callers_is_refused(tmp_path):
    shutil.copytree(ROOT / "proto", tmp_path / "proto")
    shutil.copy(ROOT / "buf.yaml", tmp_path)
    file = tmp_path / "proto/jurybox/v1/score.proto"
    file.write_text(file.read_text().replace("string suite = 1;", "string suite_name = 1;"))
    command = [Path(sys.executable).with_name("buf"), "breaking", "--against", "proto/released.binpb"]
    found = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert found.returncode
    assert 'changed name from "suite" to "suite_name"' in found.stdout
