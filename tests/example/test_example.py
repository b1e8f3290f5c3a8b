"""The bundled example, as a newcomer meets it."""

import subprocess
import sys
import zipfile
from pathlib import Path

import yaml

from tests.support.stand_in import vote
from tests.support.team import clean_environment

ROOT = Path(__file__).parents[2]


def test_init_writes_an_example_that_runs_and_whose_poor_judge_is_turned_away(team):
    assert team.jurybox("init", team.folder / "new").status == 0
    current = team.reporting("run", team.folder / "new/suite.yaml")
    assert current.status == 0
    for rubric in current.report["rubrics"]:
        judges = {judge["name"]: judge for judge in rubric["judges"]}
        assert (rubric["withheld"], judges["longer-is-better"]["eligible"]) == (False, False)
        assert {judge["kind"] for judge in judges.values()} == {"heuristic"}
    assert "model-labelled" in (current.out / "report.html").read_text()


def test_the_second_version_is_blocked_for_its_phone_number_although_its_average_is_better(team):
    result = team.reporting("release", ROOT / "examples/hr-bot/suite.yaml")
    before, after = result.report["baseline"]["overall"], result.report["overall"]
    assert (result.status, before["vetoed"]) == (1, 0)
    assert after["passed"] > before["passed"]
    assert [reason["kind"] for reason in result.report["reasons"] if reason["effect"] == "block"] == ["veto"]
    assert "the phone number +44 20 7946 0442 is not in the context" in result.output
    assert team.jurybox("verify", result.out).status == 0


def test_the_second_version_ships_once_it_is_mended_as_the_readme_says(team):
    team.jurybox("init", team.folder / "new")
    bot = team.folder / "new/bot.py"
    bot.write_text(bot.read_text().replace("offers_calls=True", "offers_calls=False"))
    assert team.reporting("release", team.folder / "new/suite.yaml").status == 0


def test_init_writes_over_nothing(team):
    before = (team.folder / "cases.jsonl").read_text()
    assert team.jurybox("init", team.folder).status == 2
    assert ((team.folder / "cases.jsonl").read_text(), (team.folder / "bot.py").exists()) == (before, False)


def test_the_second_suite_runs_the_example_with_llm_judges(team, stand_in):
    def literal(call):
        return vote(
            "pass"
            if call.section("response")[:30] in call.last_message.rpartition("<response-")[0]
            else "fail"
        )

    team.jurybox("init", team.folder / "new")
    path = team.folder / "new/suite-llm.yaml"
    suite = yaml.safe_load(path.read_text())
    for model in suite["models"].values():
        model["base_url"] = f"{stand_in.url}/v1"
        stand_in.models[model["model"]] = literal
    path.write_text(yaml.safe_dump(suite))
    for rubric in team.reporting("run", path).report["rubrics"]:
        assert [(judge["kind"], judge["answered"]) for judge in rubric["judges"]] == [
            ("model", rubric["calibration"]["labelled"])
        ] * 3


def test_the_wheel_runs_the_example_outside_the_checkout(tmp_path):
    # By way of the source archive, as `python -m build` does it.
    build = [sys.executable, "-m", "hatchling", "build", "-d", tmp_path, "-t"]
    subprocess.run([*build, "sdist"], cwd=ROOT, check=True)
    subprocess.run(["tar", "-xzf", next(tmp_path.glob("*.tar.gz"))], cwd=tmp_path, check=True)
    subprocess.run([*build, "wheel"], cwd=next(tmp_path.glob("jurybox-*/")), check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    program = "import jurybox_cli.main as cli; assert 'site' in cli.__file__; cli.main()"
    for arguments in ["init", "example"], ["run", "example/suite.yaml", "--out", "out"]:
        environment = clean_environment(PYTHONPATH=str(tmp_path / "site"))
        subprocess.run([sys.executable, "-c", program, *arguments], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "out/report.html").exists()
