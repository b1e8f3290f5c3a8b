"""themes.html and themes.json."""

import orjson
from google.protobuf.json_format import MessageToDict

from jurybox_gateway.pages.rendering import encode, environment, inline
from jurybox_proto.themes_pb2 import Themes

PAGE, DATA = "themes.html", "themes.json"


def _page(themes: Themes) -> bytes:
    style = inline("base.css", "report.css", "themes.css")
    return encode(environment().get_template("themes_report.html").render(themes=themes, style=style))


def _data(themes: Themes) -> bytes:
    data = MessageToDict(themes, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)
    del data["tag"]  # only an order for cases has one
    return orjson.dumps(data, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


FILES = {PAGE: _page, DATA: _data}
