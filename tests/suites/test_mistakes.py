"""A mistake is refused before any call, with its key and a suggestion."""

import pytest

from jurybox.errors import InputError
from jurybox.suite.file import read_suite
from jurybox.suite.yaml_text import suite_from_yaml
from tests.support.team import cases, labelled

HTTP = {"url": "http://127.0.0.1:9/ask", "body": {"q": "{{input}}"}}


def assert_refused(team, result, *messages):
    assert (result.status, team.stand_in.calls, team.stored_bytes(), result.out.exists()) == (
        2,
        [],
        b"",
        False,
    )
    for message in messages:
        assert message in result.output


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("rubrcs", [], "rubrcs: unknown key. Did you mean 'rubrics'?"),
        ("name", None, "name: is missing"),
        ("cases", "case.jsonl", "case.jsonl"),
        ("calibration", "labels.jsonl", "calibration: there is no file"),
        ("gate", "papr", "Did you mean 'paper'?"),
        ("rubrics", [], "nothing to measure"),
        ("rubrics.0.judges", ["a", "bb"], "rubrics[0].judges[1]: 'bb' is not under judges or models"),
        ("rubrics.0.criteria", " ", "rubrics[0].criteria: is missing"),
        ("rubrics.0.options", ["fail", "pass"], "must list the best first"),
        ("rubrics.0.passing", ["pass", "fail"], "nothing could fail"),
        (
            "rubrics.0.needs_reference",
            True,
            "cases.jsonl, line 1: case '1' has no reference, which the rubric quality needs",
        ),
        ("checks", [{"kind": "forbiden_text"}], "Did you mean 'forbidden_text'?"),
        ("judges", {"h": {"heuristic": "context_overlp"}}, "Did you mean 'context_overlap'?"),
        ("models.a.concurrency", "many", "models.a.concurrency: must be a whole number"),
        ("models.a.concurrency", 0, "must be between 1 and"),
        ("models.a.requests_per_minute", 10**9, "at most 10,000,000"),
        ("models.a.base_url", "llm.example.com", "models.a.base_url: must be an address"),
        ("models.a.api_key_env", "UNSET_KEY", "The variable UNSET_KEY"),
        ("models.a.api_key_env", "sk-123", "not the key itself"),
        ("targets.current.model", "bott", "Did you mean 'bot'?"),
        ("targets.current.recorded", "r.jsonl", "has both model and recorded"),
        ("targets.next", {"model": "bot"}, "Choose one with --target: current, next"),
        ("targets.current", {"http": HTTP | {"body": {"q": "{{inpt}}"}}}, "Did you mean 'input'?"),
        ("targets.current", {"http": HTTP | {"answer": "a..b"}}, "is not a JMESPath"),
        ("targets.current", {"http": HTTP | {"headers": {"X-Api-Key": "canary-123"}}}, "looks like a secret"),
        ("targets.current", {"http": HTTP | {"url": "http://{{input}}/"}}, "with its host written out"),
        (
            "targets.current",
            {"http": HTTP | {"headers": {"X-User": "{{fields.user}}"}}},
            "case '1' has no user",
        ),
    ],
)
def test_a_mistake_in_a_suite_is_refused_before_any_call(team, key, value, message):
    *parents, last = key.split(".")
    node = team.suite
    for parent in parents:
        node = node[int(parent) if parent.isdigit() else parent]
    node[last] = value
    result = team.run()
    assert_refused(team, result, message)
    assert "canary-123" not in result.output


@pytest.mark.parametrize(
    ("name", "rows", "message"),
    [
        ("cases.jsonl", [], "There are no cases"),
        (
            "cases.jsonl",
            cases(3) + cases(1),
            "cases.jsonl, line 4: the id '1' is repeated from cases.jsonl, line 1",
        ),
        (
            "labelled.jsonl",
            labelled(2, human={"r1": "ok"}),
            "labelled.jsonl, line 1: the label 'ok' is not an option",
        ),
        ("labelled.jsonl", labelled(2, rubric="qualty"), "Did you mean 'quality'?"),
        ("labelled.jsonl", [{"input": "q", "human": {"r1": "pass"}}], "a label and no response"),
        ("labelled.jsonl", labelled(1) + labelled(1, bad_every=1, response="earlier answer 1"), "Keep one"),
    ],
)
def test_a_mistake_in_a_file_is_refused_with_its_row(team, name, rows, message):
    team.write(name, rows)
    assert_refused(team, team.run(), message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("name: a\nname: b\n", "line 2: name: is given twice"),
        (
            "name: a\nrubrics:\n  - name: x\n    critera: y\n",
            "line 4: rubrics[0].critera: unknown key. Did you mean 'criteria'?",
        ),
        ("name: [a\n", "not valid YAML"),
        ("name: a\ntargets: {t: {http: {body: {q: {{input}}}}}}", "put quotes around a placeholder"),
        ("name: a\ntargets: {t: {http: {body: &loop [*loop]}}}", "nests more than"),
        ("[" * 5000, "nests more than"),
    ],
    ids=lambda value: value[:30],
)
def test_broken_yaml_is_refused_with_its_line(team, text, message):
    (team.folder / "suite.yaml").write_text(text)
    assert_refused(team, team.reporting("run", team.folder / "suite.yaml"), message)


def test_an_out_folder_that_cannot_be_written_is_refused_before_the_run(team):
    out = team.folder / "cases.jsonl" / "out"
    assert_refused(
        team, team.jurybox("run", team.save_suite(), "--out", out, out=out), "Cannot write to --out"
    )


def test_values_take_the_type_of_their_key_and_anchors_can_be_merged(tmp_path):
    (tmp_path / "suite.yaml").write_text(
        "name: 007\napplication: {locales: [no]}\n"
        "models:\n  a: &first {base_url: 'http://127.0.0.1:9/v1', model: 3.10}\n  b: {<<: *first, "
        "model: other}\n"
        "rubrics: [{name: r, criteria: c, options: [yes, no], judges: a}]\n",
        encoding="utf-16",
    )
    suite = read_suite(tmp_path / "suite.yaml").suite
    assert (suite.name, suite.application.locales, suite.rubrics[0].options) == ("007", ["no"], ["yes", "no"])
    assert (suite.models["a"].model, suite.models["b"].base_url) == ("3.10", "http://127.0.0.1:9/v1")


def test_a_pasted_no_break_space_is_named_as_a_cause():
    with pytest.raises(InputError, match="no-break spaces"):
        suite_from_yaml("name:\xa0a\ncases: b".encode(), "suite.yaml")


def test_a_name_may_hold_the_joiners_that_its_script_needs():
    assert suite_from_yaml("name: پرسش\u200cها".encode(), "suite.yaml").name == "پرسش\u200cها"


def test_an_escape_that_is_no_character_is_refused_with_its_line():
    with pytest.raises(InputError, match="line 2: this is not valid YAML"):
        suite_from_yaml(b'name: a\ncases: "\\U7fffffff"', "suite.yaml")
