"""Runs that only test the judges on the labels."""

import re

from jurybox.api import run_upload
from jurybox.suite.file import read_suite
from jurybox_cli.connection import connect
from jurybox_cli.delivery import report_of
from jurybox_cli.outputs import write_outputs
from jurybox_cli.progress import follow
from jurybox_cli.summary import show_summary
from jurybox_proto.run_pb2 import RunSpec
from jurybox_runtime.settings import Settings
from tests.support.pairs import PROBE_CALLS
from tests.support.stand_in import vote
from tests.support.team import RUBRIC, Result, labelled


async def calibrate(team, capsys):
    file, out = read_suite(team.save_suite()), team.folder / "out"
    spec = RunSpec(suite=file.suite, calibrate_only=True)
    async with connect(Settings(home=team.folder / "home")) as api:
        submitted = await api.submit_run(run_upload(spec, (), (), file.records("labelled.jsonl")))
        report = await report_of(api, await follow(api, submitted.run))
        await write_outputs(api, report, out)
    show_summary(report)
    return Result(0, capsys.readouterr().out, out)


async def test_every_locales_labels_test_the_judges_and_nothing_is_scored(team, stand_in, capsys):
    german = [row | {"locale": "de", "input": f"Frage {n}"} for n, row in enumerate(labelled(5))]
    team.write("labelled.jsonl", labelled() + german)
    team.suite["rubrics"].append(RUBRIC | {"name": "tone"})
    for model in team.suite["models"].values():
        model["price"] = {"input": 1, "output": 1}
    stand_in.models["c"] = lambda call: vote("pass")
    result = await calibrate(team, capsys)
    assert (result.report["state"], result.report["conclusive"], result.items) == ("finished", True, [])
    assert {
        (rubric["name"], rubric["locale"]): [
            (card["labelled"], card["eligible"]) for card in rubric["judges"]
        ]
        for rubric in result.report["rubrics"]
    } == {("quality", "de"): [(5, False)] * 3, ("quality", "en"): [(20, True), (20, True), (20, False)]}
    assert len(stand_in.calls) == len(stand_in.judge_calls()) == 75 + 2 * PROBE_CALLS
    assert "no labels for tone" in result.output
    page = re.sub(
        r"<(style|script)>.*?</\1>|<[^>]*>", " ", (result.out / "report.html").read_text(), flags=re.DOTALL
    )
    assert "Macro-F1" in page
    assert re.findall(r"\b(?:cases?|rates?|audit)\b", page + result.output, re.IGNORECASE) == []


async def test_with_no_labels_it_finishes_and_says_so(team, stand_in, capsys):
    team.write("labelled.jsonl", [{"input": "Unlabelled", "response": "Yes"}])
    result = await calibrate(team, capsys)
    assert (result.report["state"], result.report["rubrics"], stand_in.calls) == ("finished", [], [])
    assert "no labels for quality" in result.output
