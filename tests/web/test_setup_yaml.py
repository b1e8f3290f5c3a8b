"""A suite survives being written as YAML."""

import random

from google.protobuf.json_format import ParseDict

from jurybox.suite.yaml_text import suite_from_yaml, suite_to_yaml
from jurybox_proto.suite_pb2 import Suite

PIECES = [
    "no",
    "null",
    "007",
    "1e3",
    "12:30",
    "~",
    "<<",
    "{{input}}",
    ": ",
    " #",
    "- ",
    "\n",
    "\r",
    "\t",
    " ",
]
PIECES += ["\0", "\x85", "\u2028", "\ufeff", "'", '"', "\\", "é", "退", "😀", "---", "word " * 30]


def test_any_text_and_number_comes_back_unchanged():
    chance = random.Random(1)

    def text():
        return "".join(chance.choices(PIECES, k=chance.randint(1, 4)))

    for _ in range(200):
        values = [text(), True, None, 3, 0.1, 1e-7, -2.5e-12, {"k" + text(): text()}, []]
        model = {"base_url": "https://llm.example.com/v1", "model": text(), "parameters": {"x": values}}
        keys = {"name": "no", "application": {"purpose": text(), "knowledge": [text()]}, "max_spend": 1e-5}
        suite = ParseDict(keys | {"models": {"007": model | {"price": {}, "temperature": 0}}}, Suite())
        assert suite_from_yaml(suite_to_yaml(suite).encode(), "suite.yaml") == suite
