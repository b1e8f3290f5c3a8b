"""Whether Jurybox reads the variables that it is given."""

from collections import UserDict

from jurybox_gateway.access.oidc_settings import OidcSettings
from jurybox_runtime.operations import Operations
from jurybox_runtime.settings import Settings


class _Watched(UserDict):
    def __init__(self, variables):
        super().__init__(variables)
        self.read = set()

    def __getitem__(self, name):
        self.read.add(name)
        return super().__getitem__(name)


def unread(variables):
    """The JURYBOX_ names that nothing asks for. A value that is refused raises."""
    watched = _Watched(variables)
    for kind in Settings, Operations, OidcSettings:
        kind.from_environment(watched)
    return {name for name in variables if name.startswith("JURYBOX_")} - watched.read
