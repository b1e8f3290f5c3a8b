"""Where the web search APIs differ: their parameters, their replies and the meaning of their errors."""

import json
from collections.abc import Mapping
from typing import Any, Protocol

from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNAVAILABLE
from jurybox_runtime.calls.failures import CallError, StatusError

# Brave lists the values that it takes. Some are not BCP 47, and Greek is not among them.
_BRAVE_COUNTRIES = """
    AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SA SE TR TW
    US ZA
"""
_BRAVE_LANGUAGES = """
    ar bg bn ca cs da de en en-gb es et eu fi fr gl gu he hi hr hu is it jp kn ko lt lv ml mr ms nb nl pa pl
    pt-br pt-pt ro ru sk sl sr sv ta te th tr uk vi zh-hans zh-hant
"""
_BRAVE_ALIASES = {
    "ja": "jp",
    "no": "nb",
    "pt": "pt-br",
    "zh": "zh-hans",
    "zh-hk": "zh-hant",
    "zh-tw": "zh-hant",
}


class SearchApi(Protocol):
    name: str
    path: str
    snippet_key: str

    def parameters(self, query: str, locale: str) -> dict[str, str]: ...

    def key_header(self, key: str) -> dict[str, str]: ...

    def results(self, reply: Any) -> Any:
        """The reply's list of results. A reply of another shape raises whatever reading it does."""

    def cause(self, error: StatusError) -> str: ...


class SearXng:
    name = "SearXNG"
    path = "/search"
    snippet_key = "content"

    def parameters(self, query: str, locale: str) -> dict[str, str]:
        language, _, region = _subtags(locale)
        # It refuses a tag with a script or a numeric region.
        tag = "all" if language in ("", "und") else "-".join(filter(None, (language, region)))
        return {"q": query, "format": "json", "language": tag}

    def key_header(self, key: str) -> dict[str, str]:
        """SearXNG has no keys of its own, so this is for a proxy in front of it."""
        return {"Authorization": f"Bearer {key}"}

    def results(self, reply: Any) -> Any:
        # It answers 200 even when the engines behind it turn it away.
        if not reply["results"] and (failed := reply.get("unresponsive_engines")):
            engines = json.dumps(dict(failed))[:300]
            raise CallError(
                FAILURE_CAUSE_UNAVAILABLE, f"SearXNG found nothing, and engines failed: {engines}"
            )
        return reply["results"]

    def cause(self, error: StatusError) -> str:
        if error.status == 403:
            return "it does so when JSON is turned off. Add json to search.formats in its settings.yml."
        return error.detail


class Brave:
    name = "Brave Search"
    path = "/res/v1/web/search"
    snippet_key = "description"

    def parameters(self, query: str, locale: str) -> dict[str, str]:
        language, script, region = _subtags(locale)
        tags = f"{language}-{script}", f"{language}-{region.lower()}", language
        codes = (_BRAVE_ALIASES.get(tag, tag) for tag in tags)
        parameters = {"q": query, "count": "10", "result_filter": "web", "text_decorations": "false"}
        parameters["country"] = region if region in _BRAVE_COUNTRIES.split() else "ALL"
        if code := next((code for code in codes if code in _BRAVE_LANGUAGES.split()), None):
            parameters["search_lang"] = code
        return parameters

    def key_header(self, key: str) -> dict[str, str]:
        return {"X-Subscription-Token": key}

    def results(self, reply: Any) -> Any:
        # With nothing found, the reply has no "web" at all.
        return [] if reply.get("type") == "search" and not reply.get("web") else reply["web"]["results"]

    def cause(self, error: StatusError) -> str:
        if error.status == 401 or "SUBSCRIPTION_TOKEN_INVALID" in error.failure.raw_reply:
            return "the key is not valid. Check the one that generator.search.api_key_env names."
        return error.detail


SEARCH_APIS: Mapping[str, SearchApi] = {"searxng": SearXng(), "brave": Brave()}


def _subtags(locale: str) -> tuple[str, str, str]:
    """The language and the script in lower case, and the two-letter region in upper case."""
    language, *rest = locale.lower().replace("_", "-").split("-")
    by_length = {len(subtag): subtag for subtag in rest if subtag.isalpha()}
    return language, by_length.get(4, ""), by_length.get(2, "").upper()
