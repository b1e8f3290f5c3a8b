"""Asks a web search API for background. Only its snippets are read: no result page is ever fetched."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from yarl import URL

from jurybox.phrases import shortened
from jurybox.suite.generator_mistakes import search_url
from jurybox_generator.search_apis import SEARCH_APIS, SearchApi
from jurybox_proto.item_pb2 import FAILURE_CAUSE_REJECTED
from jurybox_proto.suite_pb2 import Search
from jurybox_runtime.calls.access import Access
from jurybox_runtime.calls.failures import CallError, StatusError
from jurybox_runtime.calls.http import Http, Request, read_text

MAX_SOURCES = 5
MAX_TITLE_CHARACTERS = 200
MAX_TEXT_CHARACTERS = 600
# Brave's limits. SearXNG states none, but passes the query on to engines such as Brave.
MAX_QUERY_CHARACTERS, MAX_QUERY_WORDS = 400, 50
_TIMEOUT_SECONDS = 30
_MOST_MARKUP_CHARACTERS = 10_000
_WEB_URL = re.compile(r"https?://\S{1,2000}", re.IGNORECASE)
_TAG = re.compile(r"</?([a-z][a-z0-9]*+)(?:[\s/][^<>]*+)?>", re.IGNORECASE)
_HIGHLIGHTS = ("b", "em", "i", "mark", "span", "strong")


@dataclass(frozen=True, slots=True)
class Source:
    title: str
    url: str
    text: str


async def search_web(search: Search, query: str, locale: str, http: Http, access: Access) -> list[Source]:
    """The best few results, from one attempt. The caller retries."""
    api = SEARCH_APIS[search.provider]
    query = " ".join(query.split()[:MAX_QUERY_WORDS])[:MAX_QUERY_CHARACTERS]
    if not query:
        return []
    request = _request(search, api.parameters(query, locale), access)
    try:
        async with await http.open(request) as reply:
            body = await read_text(request, reply)
    except StatusError as error:
        # Reworded in place, so that the status and Retry-After still reach the retries.
        error.failure.message = f"{api.name} answered HTTP {error.status}: {api.cause(error)}"
        error.args = (error.failure.message,)
        raise
    try:
        return list(islice(_sources(api, json.loads(body)), MAX_SOURCES))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        problem = f"The reply from {request.url.host} is not {api.name}'s JSON."
        raise CallError(FAILURE_CAUSE_REJECTED, f"{problem} Check generator.search.base_url.", body) from None


def search_endpoint(search: Search) -> URL:
    """The address that is called, and that a key is sent to. `base_url` may already end in the API's path."""
    base, path = URL(search_url(search)), SEARCH_APIS[search.provider].path
    return base.with_path(base.path.rstrip("/").removesuffix(path) + path, keep_query=True)


def _request(search: Search, parameters: dict[str, str], access: Access) -> Request:
    url = search_endpoint(search)
    access.permit_host(url.host or "", url.port)
    headers, secrets = {"Accept": "application/json"}, []
    if search.api_key_env:
        secrets.append(access.secret(search.api_key_env, url))
        headers |= SEARCH_APIS[search.provider].key_header(secrets[0])
    return Request("GET", url.update_query(parameters), headers, None, _TIMEOUT_SECONDS, secrets)


def _sources(api: SearchApi, reply: Any) -> Iterator[Source]:
    seen = set()
    for result in api.results(reply):
        url, text = str(result.get("url")), _plain(result.get(api.snippet_key), MAX_TEXT_CHARACTERS)
        if text and url not in seen and url.isprintable() and _WEB_URL.fullmatch(url):
            seen.add(url)
            yield Source(_plain(result.get("title"), MAX_TITLE_CHARACTERS), url, text)


def _plain(markup: object, most: int) -> str:
    """One printable line. A highlight may lie inside a word, while any other tag parts two words."""
    if not isinstance(markup, str):
        return ""
    text = html.unescape(markup[:_MOST_MARKUP_CHARACTERS])
    text = _TAG.sub(lambda tag: "" if tag[1].lower() in _HIGHLIGHTS else " ", text)
    # Persian and Indic spelling needs the two joiners, which Python counts as unprintable.
    text = "".join(c for c in " ".join(text.split()) if c.isprintable() or c in "\u200c\u200d")
    return shortened(text, most)
