"""The forms for a model and for a target: what they show of a suite, and how they change it."""

import json
import re

from google.protobuf.json_format import ParseDict, ParseError

from jurybox.errors import InputError
from jurybox.suite.json_values import json_value
from jurybox.suite.templates import PLACEHOLDER, placeholders, url_template
from jurybox.suite.yaml_message import LARGEST_EXACT_NUMBER
from jurybox_core.digest import digest
from jurybox_gateway.web.setup.form import Form, number_text, unused_name
from jurybox_proto.suite_pb2 import Model, Suite, Target
from jurybox_proto.suites_pb2 import PastedKey

_READ_FROM_A_REPLY = ("answer", "context", "tool_calls", "done", "session", "session_header")
_KEY = "${KEY}"


def model_values(model: Model) -> dict[str, str]:
    values = {"base_url": model.base_url, "model": model.model, "api_key_env": model.api_key_env}
    if model.HasField("price"):
        values |= {"price": number_text(model.price.input), "output_price": number_text(model.price.output)}
    return values


def target_values(suite: Suite, target: Target) -> dict[str, str]:
    http = target.http
    if not target.HasField("http"):
        example = {"body": '{"message": "{{input}}"}', "system": target.system}
        return example | model_values(suite.models.get(target.model, Model()))
    body = json.dumps(json_value(http.body), indent=2, ensure_ascii=False) if http.HasField("body") else ""
    headers = "\n".join(f"{name}: {value}" for name, value in sorted(http.headers.items()))
    secret = next(iter(secrets)) if len(secrets := placeholders(http, "secret")) == 1 else ""
    values = {"url": http.url, "headers": headers, "body": body, "api_key_env": secret}
    return values | {name: getattr(http, name) for name in _READ_FROM_A_REPLY}


def change_model(form: Form, suite: Suite, name: str) -> list[PastedKey]:
    model = suite.models[name]
    model.base_url, model.model = form["base_url"], form["model"]
    model.api_key_env = _key_name(suite, name) if form["key"] else form["api_key_env"]
    prices = form.number("price"), form.number("output_price")
    model.ClearField("price")
    if prices.count(None) == 1:
        raise InputError("price: give both prices, or neither.")
    if None not in prices:
        model.price.input, model.price.output = prices
        model.price.SetInParent()
    return [PastedKey(name=model.api_key_env, url=model.base_url, key=form["key"])] if form["key"] else []


def change_model_target(form: Form, suite: Suite, name: str) -> list[PastedKey]:
    target = suite.targets[name]
    target.model = target.model or unused_name(name, [*suite.models, *suite.judges])
    target.system = form["system"]
    target.ClearField("start")
    return change_model(form, suite, target.model)


def change_http_target(form: Form, suite: Suite, name: str) -> list[PastedKey]:
    target = suite.targets[name]
    former = placeholders(target.http, "secret")
    secret = _key_name(suite, name) if form["key"] else form["api_key_env"]
    url, headers, body = (_with_secret(form[part], former, secret) for part in ("url", "headers", "body"))
    target.ClearField("system")
    http = target.http
    http.url = url
    http.headers.clear()
    for line in filter(str.strip, headers.split("\n")):
        header, colon, value = line.partition(":")
        if not colon:
            raise InputError("headers: write each on a line of its own, as in Accept: application/json.")
        http.headers[header.strip()] = value.strip()
    http.ClearField("body")
    if body:
        try:
            ParseDict(json.loads(body, parse_int=_exact, parse_constant=_exact), http.body)
        except (ValueError, RecursionError, ParseError) as error:
            raise InputError(f'body: this is not JSON: {error}. Put quotes around "{{{{input}}}}".') from None
    if secret and secret not in placeholders(http, "secret"):
        http.headers["Authorization"] = f"Bearer ${{{secret}}}"
    for part in _READ_FROM_A_REPLY:
        setattr(http, part, form[part])
    address = PLACEHOLDER.sub("", url_template(target)).partition("?")[0]
    return [PastedKey(name=secret, url=address, key=form["key"])] if form["key"] else []


def remove_model(suite: Suite, name: str) -> None:
    variants = [judge for judge, entry in suite.judges.items() if entry.model == name]
    for rubric in suite.rubrics:
        rubric.judges[:] = [judge for judge in rubric.judges if judge not in (name, *variants)]
    for judge in variants:
        del suite.judges[judge]
    suite.models.pop(name, None)
    if suite.simulated_user == name:
        suite.ClearField("simulated_user")
    if suite.assistant == name:
        suite.ClearField("assistant")
    if suite.generator.model == name:
        suite.generator.ClearField("model")


def remove_target(suite: Suite, name: str) -> None:
    model = suite.targets.get(name, Target()).model
    suite.targets.pop(name, None)
    if name in (suite.release.baseline, suite.release.candidate):
        suite.release.ClearField("baseline" if name == suite.release.baseline else "candidate")
    drop_if_unused(suite, model)


def drop_if_unused(suite: Suite, model: str) -> None:
    """A target's model that was left behind would be offered as a judge."""
    if model and model not in {*(target.model for target in suite.targets.values()), *_working(suite)}:
        suite.models.pop(model, None)


def helping_models(suite: Suite) -> list[str]:
    """The models that may judge, write and assist: all but those that are only under test."""
    tested = {target.model for target in suite.targets.values()} - _working(suite)
    return sorted(suite.models.keys() - tested)


def _working(suite: Suite) -> set[str]:
    judges = {name for rubric in suite.rubrics for name in rubric.judges}
    return {
        *judges,
        *(judge.model for judge in suite.judges.values()),
        suite.assistant,
        suite.simulated_user,
        suite.generator.model,
    }


def _key_name(suite: Suite, entry: str) -> str:
    """A variable's name, for the downloaded suite. The hash keeps apart names that are spelt alike."""
    words = re.findall(r"[A-Z0-9]+", entry.upper())
    return "_".join(["KEY", *words])[:50] + f"_{digest(suite.name, entry)[:6].upper()}"


def _with_secret(text: str, former: set[str], secret: str) -> str:
    """The chosen key takes the place of ${KEY}, and of the request's one earlier key."""
    if secret:
        for placeholder in [_KEY, *(f"${{{name}}}" for name in former if len(former) == 1)]:
            text = text.replace(placeholder, f"${{{secret}}}")
    return text


def _exact(number: str) -> int:
    if not abs(float(number)) < LARGEST_EXACT_NUMBER:
        raise ValueError(f"{number} cannot be sent exactly as a number")
    return int(number)
