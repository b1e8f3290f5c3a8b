"""The web app's templates, which can import those of report.html."""

from typing import Any

from fastapi import Response
from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup

from jurybox_gateway.pages import rendering
from jurybox_gateway.pages.rewording import without_commands
from jurybox_gateway.web.assets import static
from jurybox_gateway.web.markdown import markdown


def advice(message: str) -> Markup:
    """One of Jurybox's own messages, less the sentences that name a command."""
    return rendering.prose(without_commands(message))


TEMPLATES = rendering.environment().overlay(
    loader=ChoiceLoader([PackageLoader("jurybox_gateway.web"), PackageLoader("jurybox_gateway.pages")])
)
# An overlay shares these with the original.
TEMPLATES.filters = {**TEMPLATES.filters, "advice": advice, "markdown": markdown}
TEMPLATES.globals = {**TEMPLATES.globals, "static": static}


def render(template: str, status: int = 200, /, **context: Any) -> Response:
    html = TEMPLATES.get_template(template).render(context)
    return Response(rendering.encode(html), status, media_type="text/html")
