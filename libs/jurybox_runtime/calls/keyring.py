"""The keys that the owner of a personal installation pastes in. They stay in one file that only they read."""

import json
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path

from yarl import URL

from jurybox.errors import InputError
from jurybox_runtime.calls.access import Access, is_within
from jurybox_runtime.home import make_home
from jurybox_runtime.settings import Credential
from jurybox_runtime.store.tables.projects import DEFAULT_PROJECT

MAX_KEY_LENGTH = 10_000
_Keys = dict[str, dict[str, str]]  # by name, then by the address that each is bound to


class KeyringAccess:
    """Each key goes only to the endpoint that it was pasted for. Any other name is the inner access's."""

    def __init__(self, inner: Access, home: Path, project: str = DEFAULT_PROJECT) -> None:
        self._inner = inner
        self._path = home / ("keys.json" if project == DEFAULT_PROJECT else f"keys-{project}.json")
        self._lock = threading.Lock()

    def for_project(self, project: str) -> "KeyringAccess":
        return KeyringAccess(self._inner.for_project(project), self._path.parent, project)

    def permit_host(self, host: str, port: int | None = None) -> None:
        self._inner.permit_host(host, port)

    def permit_secret(self, name: str, url: URL) -> None:
        self.secret(name, url)

    def secret(self, name: str, url: URL) -> str:
        keys = self._read().get(name, {})
        if bound := [address for address in keys if is_within(url, URL(address))]:
            return keys[max(bound, key=len)]
        try:
            return self._inner.secret(name, url)
        except InputError as error:
            cause = f"The key {name} was pasted for another address." if keys else error
            raise InputError(f"{cause} Paste the key for {url.host} in the suite's Connect step.") from None

    def credential(self, name: str) -> Credential | None:
        return self._inner.credential(name)

    def credentials(self) -> Mapping[str, str]:
        return self._inner.credentials()

    def keep(self, name: str, url: URL, key: str) -> None:
        if not (key and key.isascii() and key.isprintable() and len(key) <= MAX_KEY_LENGTH):
            raise InputError("A key is one line of plain letters, digits and signs. Copy it again.")
        with self._lock:
            keys = self._read()
            keys.setdefault(name, {})[str(url.with_query(None)).rstrip("/")] = key
            self._write(keys)

    def forget(self, name: str) -> None:
        with self._lock:
            keys = self._read()
            if keys.pop(name, None):
                self._write(keys)

    def forget_all(self) -> None:
        self._path.unlink(missing_ok=True)

    def _read(self) -> _Keys:
        try:
            return dict(json.loads(self._path.read_bytes()))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError):
            raise InputError(f"{self._path} is damaged. Delete it, and paste the keys again.") from None

    def _write(self, keys: _Keys) -> None:
        make_home(self._path.parent)
        # A temporary file is made with mode 0600, and a reader never sees half of it.
        with tempfile.NamedTemporaryFile("w", dir=self._path.parent, delete=False) as file:
            json.dump(keys, file)
        Path(file.name).replace(self._path)
