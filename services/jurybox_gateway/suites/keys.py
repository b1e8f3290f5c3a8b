"""The keys that are pasted for a suite. They go to the keyring, and never to the database."""

from collections.abc import Iterable, Iterator

from yarl import URL

from jurybox.errors import InputError
from jurybox.suite.endpoint_mistakes import key_name_mistakes, url_mistakes
from jurybox.suite.templates import placeholders
from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.suites_pb2 import PastedKey
from jurybox_runtime.calls.access import Access
from jurybox_runtime.calls.keyring import KeyringAccess


def keep(access: Access, keys: Iterable[PastedKey]) -> None:
    for pasted in keys:
        if not isinstance(access, KeyringAccess):
            raise InputError("This server takes no pasted keys. Choose one of its operator's credentials.")
        example = "https://llm.example.com/v1"
        for key, problem in *key_name_mistakes(pasted.name or "-"), *url_mistakes("url", pasted.url, example):
            raise InputError(f"{key}: {problem}")
        access.keep(pasted.name, URL(pasted.url), pasted.key.strip())


def forget(access: Access, removed: Suite, others: Iterable[Suite]) -> None:
    if isinstance(access, KeyringAccess):
        for name in set(_secret_names(removed)).difference(*map(_secret_names, others)):
            access.forget(name)


def _secret_names(suite: Suite) -> Iterator[str]:
    names = [model.api_key_env for model in suite.models.values()]
    yield from filter(None, [*names, suite.generator.search.api_key_env])
    for target in suite.targets.values():
        yield from placeholders(target.http, "secret")
