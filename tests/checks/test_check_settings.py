import pytest
from google.protobuf.json_format import ParseDict

from jurybox.suite.checks import case_mistake, check_mistakes, contacted_hosts
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record


@pytest.mark.parametrize(
    ("settings", "key", "advice"),
    [
        ({}, "kind", "Use one of: link_hosts"),
        ({"kind": "forbiden_text"}, "kind", "Did you mean 'forbidden_text'?"),
        ({"kind": "language", "max": 0}, "max", "has no max"),
        ({"kind": "link_hosts"}, "hosts", "List the hosts"),
        *(
            ({"kind": "link_hosts", "hosts": [host]}, "hosts", "not a host")
            for host in ("https://a.example", "a.example/b", "*", "a*.example", "", "[1]")
        ),
        ({"kind": "link_status", "hosts": ["a.example"], "status": 0}, "status", "200 to 599"),
        ({"kind": "link_status", "hosts": ["a.example"], "timeout_seconds": 0}, "timeout_seconds", "above 0"),
        ({"kind": "citations", "form": "[id]"}, "form", "{id} once"),
        ({"kind": "citations", "form": "{id}"}, "form", "opens a citation"),
        ({"kind": "grounded_facts", "facts": ["phone"]}, "facts", "Did you mean 'phones'?"),
        ({"kind": "required_text"}, "patterns", "List the texts"),
        ({"kind": "forbidden_text", "patterns": [" "]}, "patterns", "blank"),
        ({"kind": "length"}, "max", "min, max or both"),
        ({"kind": "length", "max": -1}, "max", "negative"),
        ({"kind": "length", "min": 9, "max": 3}, "min", "Swap"),
        ({"kind": "length", "max": 3, "unit": "word"}, "unit", "Did you mean 'words'?"),
        ({"kind": "json_schema"}, "schema", "Give the JSON Schema"),
        ({"kind": "json_schema", "schema": {"type": "text"}}, "schema", "at $.type"),
        ({"kind": "json_schema", "schema": {"$schema": 7}}, "schema", "not a JSON Schema"),
        ({"kind": "json_schema", "schema": {"pattern": "("}}, "schema", "regex"),
        ({"kind": "json_schema", "schema": {"items": {"$ref": "#/$defs/gone"}}}, "schema", "'#/$defs/gone'"),
    ],
)
def test_a_mistake_names_its_key_and_the_way_out(settings, key, advice):
    [mistake] = check_mistakes(ParseDict(settings, Check()))
    assert mistake[0] == key
    assert advice in mistake[1]


@pytest.mark.parametrize(
    ("locale", "is_refused"), [("und", True), ("", True), ("tlh", True), ("de-CH", False), ("fil", False)]
)
def test_only_the_language_check_needs_a_detectable_locale(locale, is_refused):
    assert bool(case_mistake(Check(kind="language"), Record(locale=locale))) == is_refused
    assert case_mistake(Check(kind="grounded_facts"), Record(locale=locale)) is None


def test_only_link_status_contacts_hosts():
    hosts = ["A.example:8443", "a.example", "*.b.example"]
    assert contacted_hosts(Check(kind="link_status", hosts=hosts)) == ["a.example", "*.b.example"]
    assert contacted_hosts(Check(kind="link_hosts", hosts=hosts)) == []
