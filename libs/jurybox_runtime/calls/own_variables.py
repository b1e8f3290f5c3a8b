"""The user's variables, for pages that other people use too."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from yarl import URL

from jurybox.errors import InputError
from jurybox.suite.generator_mistakes import search_url
from jurybox.suite.templates import PLACEHOLDER, placeholders, url_template
from jurybox_core.digest import digest
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.calls.access import Access, UserAccess, is_within
from jurybox_runtime.home import make_home
from jurybox_runtime.settings import Credential

_FOLDER = "variables"


def note_variables(home: Path, suite: Suite) -> None:
    """The user has run this suite by a command, and so has agreed to where its variables go."""
    for name, url in _uses(suite):
        # A file for each, so that two commands cannot lose each other's.
        path = home / _FOLDER / digest(name, url)
        if not path.exists():
            make_home(home)
            path.parent.mkdir(exist_ok=True)
            path.write_text(json.dumps([name, url]))


class NotedVariables:
    """A variable goes only where one of the user's commands sent it. The rest is the inner access's."""

    def __init__(self, inner: Access, environment: Mapping[str, str], home: Path) -> None:
        self._inner = inner
        self._environment = environment
        self._home = home

    def for_project(self, project: str) -> "NotedVariables":
        return NotedVariables(self._inner.for_project(project), self._environment, self._home)

    def permit_host(self, host: str, port: int | None = None) -> None:
        self._inner.permit_host(host, port)

    def permit_secret(self, name: str, url: URL) -> None:
        self.secret(name, url)

    def secret(self, name: str, url: URL) -> str:
        noted = (json.loads(path.read_text() or '["", ""]') for path in (self._home / _FOLDER).glob("*"))
        if any(variable == name and is_within(url, URL(bound)) for variable, bound in noted):
            return UserAccess(self._environment).secret(name, url)
        if self._inner.credential(name):
            return self._inner.secret(name, url)
        raise InputError("These pages read a variable only for an address that a command has run it with.")

    def credential(self, name: str) -> Credential | None:
        return self._inner.credential(name)

    def credentials(self) -> Mapping[str, str]:
        return self._inner.credentials()


def _uses(suite: Suite) -> Iterator[tuple[str, str]]:
    for model in suite.models.values():
        if model.api_key_env:
            yield model.api_key_env, model.base_url
    if suite.generator.search.api_key_env:
        yield suite.generator.search.api_key_env, search_url(suite.generator.search)
    for target in suite.targets.values():
        # Up to the last whole segment before any placeholder.
        fixed, *filled = PLACEHOLDER.split(url_template(target).partition("?")[0])
        for name in placeholders(target.http, "secret"):
            yield name, fixed.rpartition("/")[0] if filled else fixed
