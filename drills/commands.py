"""The `jurybox` command, as a process."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

from drills.checks import HANG_SECONDS, DrillError, require
from tests.support.team import JURYBOX, clean_environment


class Command:
    def __init__(self, settings: Mapping[str, str], *arguments: str | Path) -> None:
        self._name = f"`jurybox {arguments[0]}`"
        self.output = ""
        self.process = subprocess.Popen(
            [JURYBOX, *arguments],
            env=clean_environment(**settings),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def wait(self) -> int:
        """Its exit status. Whatever the fault, a user is shown no traceback."""
        try:
            self.output = self.output or self.process.communicate(timeout=HANG_SECONDS)[0]
        except subprocess.TimeoutExpired:
            self.close()
            raise DrillError(f"{self._name} hung.") from None
        require("Traceback" not in self.output, f"{self._name} showed a traceback:\n{self.output[-3000:]}")
        return self.process.returncode

    def expect(self, status: int = 0, saying: str = "") -> str:
        require(
            self.wait() == status and saying in " ".join(self.output.split()),
            f"{self._name} exited with {self.process.returncode}, and said:\n{self.output[-1500:]}",
        )
        return self.output

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
