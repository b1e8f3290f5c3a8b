"""A team with two versions of its bot, which answer alike until a test says otherwise."""

from tests.support.stand_in import echo_bot
from tests.support.team import cases, read_sheet, write_sheet


def prepare(team):
    team.suite["models"]["bot2"] = team.model("bot2")
    team.suite["targets"]["next"] = {"model": "bot2"}
    team.suite["release"] = {"baseline": "current", "candidate": "next"}
    team.rubric["judges"] = ["a"]
    team.stand_in.models["bot2"] = echo_bot
    team.write("cases.jsonl", cases(40))
    return team


def release(team, *options):
    return team.reporting("release", team.save_suite(), *options)


def number_of(call):
    return int(call.last_message.split()[1])


def adding(text, *numbers):
    """The bot, with that text after its answers to those questions."""
    return lambda call: echo_bot(call) + f" {text}" * (number_of(call) in numbers)


def kinds(result):
    return [(reason["effect"], reason["kind"]) for reason in result.report["reasons"]]


def rows(result, kind):
    return [row for row in result.report["release"]["rows"] if row["kind"] == kind]


def label_sheet(team, run, label, *options):
    """Rows for which `label` gives nothing are left blank."""
    path = team.folder / f"sheet-{len(list(team.folder.glob('sheet-*')))}.csv"
    assert team.jurybox("labels", "export", path, "--run", run, *options).status == 0
    sheet = [row | {"human.reviewer": label(row) or ""} for row in read_sheet(path)]
    write_sheet(path, sheet)
    assert team.jurybox("labels", "import", path).status == 0
    return sheet
