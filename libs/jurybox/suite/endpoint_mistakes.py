"""Mistakes in the models and targets of a suite."""

import math
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from jurybox.errors import suggestion
from jurybox.suite.json_values import json_value
from jurybox.suite.reply_paths import CostlyPathError, compiled_path
from jurybox.suite.templates import (
    CASE_VALUES,
    FIELD_PREFIX,
    PLACEHOLDER,
    PORT,
    SESSION,
    placeholders,
    template_texts,
)
from jurybox_proto.suite_pb2 import HttpTarget, Model, Suite, Target

Mistakes = Iterator[tuple[str, str]]

MAX_CONCURRENCY = 4096
MAX_REQUESTS_PER_MINUTE = 10_000_000
MAX_TIMEOUT_SECONDS = 86_400
_METHODS = ("GET", "POST", "PUT", "PATCH")
_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_SECRET_NAME = re.compile(
    r"(auth|authorization|cookie|token|secret|password|signature|credentials?"
    r"|(^|[.-]|api_?|access_?|secret_?)key)$",
    re.IGNORECASE,
)
_OWN_PARAMETERS = ("model", "messages", "stream", "temperature", "max_tokens", "n")
_WRITTEN_SECRET = (
    "looks like a secret, which would be stored with the run. Write ${NAME} and set that variable."
)


def model_mistakes(model: Model) -> Mistakes:
    yield from url_mistakes("base_url", model.base_url, "https://llm.example.com/v1")
    if PLACEHOLDER.search(model.base_url):
        yield "base_url", "takes no placeholders. Name the key's variable in api_key_env."
    if model.base_url.partition("?")[0].rstrip("/").endswith("/chat/completions"):
        yield "base_url", "must end before /chat/completions, which Jurybox adds."
    if not model.model:
        yield "model", "is missing. Give the model's name at that endpoint."
    yield from key_name_mistakes(model.api_key_env)
    if model.HasField("max_tokens") and model.max_tokens < 1:
        yield "max_tokens", "must be at least 1."
    if not all(0 <= price < math.inf for price in (model.price.input, model.price.output)):
        yield "price", "must be numbers that are not negative."
    for name in json_value(model.parameters):
        if name in _OWN_PARAMETERS:
            yield f"parameters.{name}", "is set by Jurybox, or by a key of the model's own. Remove it."
    yield from _pace_mistakes(model)


def target_mistakes(target: Target, suite: Suite) -> Mistakes:
    source = target.WhichOneof("source")
    if source is None:
        yield "", "needs one of model, http or recorded."
    if source == "model" and target.model not in suite.models:
        yield "model", f"{target.model!r} is not under models. {suggestion(target.model, suite.models)}"
    if target.system and source != "model":
        yield "system", "applies only to a target that is a model."
    if target.start and source != "http":
        yield "start", "applies only to an http target."
    if not 0 <= target.port < 2**16:
        yield "port", "must be between 1 and 65535."
    if source == "http":
        if PORT in target.http.url and not (target.start or target.port):
            yield "http.url", f"uses {PORT}, so the target needs a start command or a port."
        yield from ((f"http.{key}".rstrip("."), problem) for key, problem in _http_mistakes(target.http))


def _http_mistakes(http: HttpTarget) -> Mistakes:
    yield from url_mistakes("url", http.url.replace(PORT, "80"), "https://bot.example.com/chat")
    if http.method and http.method.upper() not in _METHODS:
        yield "method", suggestion(http.method, _METHODS)
    for name, value in http.headers.items():
        if not _HEADER_NAME.fullmatch(name) or not value.isprintable():
            yield f"headers.{name}", "is not a valid header. Names have no spaces, and values are one line."
    yield from _template_mistakes(http)
    yield from _path_mistakes(http)
    yield from _session_mistakes(http)
    yield from _pace_mistakes(http)


def _path_mistakes(http: HttpTarget) -> Mistakes:
    for key in ("answer", "context", "tool_calls", "session", "done"):
        try:
            compiled_path(path := getattr(http, key) or "@")
        except CostlyPathError as error:
            yield key, str(error)
        except ValueError:
            if key != "done":  # which may be an event's name or text instead
                yield key, f"{path!r} is not a JMESPath. Write it like choices[0].message.content."


def _session_mistakes(http: HttpTarget) -> Mistakes:
    if http.session and http.session_header:
        yield "session_header", "does not go with `session`. The id is in the reply's body or in a header."
    elif http.session_header and not _HEADER_NAME.fullmatch(http.session_header):
        yield "session_header", "must be a header's name, such as X-Session-Id."
    elif (http.session or http.session_header) and SESSION not in placeholders(http, "value"):
        key = "session" if http.session else "session_header"
        yield key, 'is never sent back. Put "{{session}}" in the body, a header or the URL.'


def _template_mistakes(http: HttpTarget) -> Mistakes:
    for key, text in template_texts(http):
        found = list(PLACEHOLDER.finditer(text))
        if text and not found and _SECRET_NAME.search(key):
            yield key, _WRITTEN_SECRET
        for name in (match["value"] for match in found if match["value"] is not None):
            if name not in CASE_VALUES and not name.startswith(FIELD_PREFIX):
                known = suggestion(name, [*CASE_VALUES, f"{FIELD_PREFIX}NAME"])
                yield key, f"{{{{{name}}}}} is not a placeholder. {known}"
    if not placeholders(http, "value") & {"input", "messages", "id"}:
        yield "", 'never sends the question. Put "{{input}}" or "{{messages}}" in its body or URL.'


def key_name_mistakes(name: str) -> Mistakes:
    if name and not re.fullmatch(r"[A-Za-z_]\w{0,63}", name, re.ASCII):
        yield "api_key_env", "must be the name of a variable, such as LLM_KEY, and not the key itself."


def url_mistakes(key: str, url: str, example: str) -> Mistakes:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or re.search(r"[{}\\\s]", parts.netloc):
        yield key, f"must be an address with its host written out, such as {example}."
    elif parts.username is not None:
        yield key, "holds a user name, which would be stored with the run. Send it in a header as ${NAME}."
    else:
        for name, value in parse_qsl(parts.query):
            if _SECRET_NAME.search(name) and not PLACEHOLDER.search(value):
                yield key, f"its {name} {_WRITTEN_SECRET}"


def _pace_mistakes(entry: Model | HttpTarget) -> Mistakes:
    if entry.HasField("concurrency") and not 1 <= entry.concurrency <= MAX_CONCURRENCY:
        yield "concurrency", f"must be between 1 and {MAX_CONCURRENCY}."
    for key, most in (
        ("requests_per_minute", MAX_REQUESTS_PER_MINUTE),
        ("timeout_seconds", MAX_TIMEOUT_SECONDS),
    ):
        if entry.HasField(key) and not 0 < getattr(entry, key) <= most:  # type: ignore[arg-type]
            yield key, f"must be above 0, and at most {most:,}."
