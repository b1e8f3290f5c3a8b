"""The OpenAPI document, and the page that shows it. Neither changes while a server runs."""

from functools import cache

import orjson
from jinja2 import ChoiceLoader, PackageLoader

from jurybox.methods import METHODS
from jurybox_gateway.access.rules import RULES
from jurybox_gateway.json_api.openapi import PREFIX, openapi, sends_a_file
from jurybox_gateway.pages.rendering import encode
from jurybox_gateway.web.templating import TEMPLATES

# These lead, and the other services follow by name.
FIRST = {"JuryboxService": "Runs", "ScoreService": "Score"}


@cache
def document() -> bytes:
    return orjson.dumps(openapi(), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


@cache
def page() -> bytes:
    api = openapi()
    tags = {tag["name"]: tag["description"] for tag in api["tags"]}
    groups = [
        {
            "service": name,
            "title": FIRST.get(name, name.removesuffix("Service")),
            "description": tags[name],
            "methods": [method for method in METHODS.values() if method.service.endswith(f".{name}")],
        }
        for name in dict.fromkeys([*FIRST, *sorted(tags)])
    ]
    own = {kind.DESCRIPTOR.name for each in METHODS.values() for kind in (each.request, each.response)}
    loaders = [PackageLoader(f"jurybox_gateway.{package}") for package in ("json_api", "pages")]
    templates = TEMPLATES.overlay(loader=ChoiceLoader(loaders))
    html = templates.get_template("reference.html").render(
        api=api,
        groups=groups,
        types=[name for name in api["components"]["schemas"] if name not in {*own, "Failed"}],
        rules=RULES,
        prefix=PREFIX,
        sends_a_file=sends_a_file,
    )
    return encode(html)
