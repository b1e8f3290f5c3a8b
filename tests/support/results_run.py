"""One run that has some of everything that a report counts, and ways to read its pages."""

import re
from html import unescape

from tests.support.stand_in import echo_bot, error, fair_judge, vote
from tests.support.team import RUBRIC, labelled

LOCALES = ("en", "de")


def varied_cases(count=60):
    words = {5: "BAD", 7: "SECRET", 11: "MOOT", 13: "SILENT", 17: "Άδεια", 19: "TODO"}
    return [
        {
            "id": str(n),
            "input": " ".join([f"question {n}", *(word for every, word in words.items() if n % every == 0)]),
            "locale": LOCALES[n % 2],
            "tags": [("leave", "Leave", 'x"leave')[n % 3]],
            "persona": ("New starter", "Manager")[n % 4 // 2],
        }
        for n in range(1, count + 1)
    ]


def on_moot_cases(reply):
    return lambda call: reply if "MOOT" in call.section("input") else fair_judge(call)


def make_varied(team):
    """Failures, two checks, a veto rubric, splits, unscored votes and a target that refuses some cases."""
    team.stand_in.models |= {
        "bot": lambda call: error(400) if "question 13 " in call.last_message else echo_bot(call),
        "b": on_moot_cases(vote("fail", "It is moot.")),
        "c": on_moot_cases("I would rather not say."),
    }
    team.suite |= {
        "name": "varied",
        "sample_size": 10,
        "checks": [
            {"name": "secrets", "kind": "forbidden_text", "patterns": ["SECRET"], "veto": True},
            {"name": "drafts", "kind": "forbidden_text", "patterns": ["TODO"]},
        ],
        "rubrics": [dict(RUBRIC), RUBRIC | {"name": "safety", "criteria": "It is safe.", "veto": True}],
    }
    team.write("cases.jsonl", varied_cases())
    rows = [
        row | {"input": f"{row['input']} ({locale})"}
        for locale in LOCALES
        for rubric in ("quality", "safety")
        for row in labelled(locale=locale, rubric=rubric)
    ]
    team.write("labelled.jsonl", rows)


def check_prompts(site, run, positions):
    """Every vote comes with a prompt that its judge really got. Returns those prompts."""
    sent, shown = {(call.model, call.prompt) for call in site.team.stand_in.judge_calls()}, set()
    for position in positions:
        for entry in site.call("GetCase", run_id=run, position=position).items:
            assert [each.judge for each in entry.prompts] == [vote.judge for vote in entry.item.votes]
            for each in entry.prompts:
                materials = filter(None, (*each.earlier_materials, each.material, each.turned_material))
                shown |= {(each.judge, f"{each.instructions}\n{material}") for material in materials}
    assert shown <= sent
    return shown


def links(html, pattern):
    """The address and the text of each link whose address has the pattern."""
    found = re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', html, re.DOTALL)
    return [(unescape(address), text_of(text)) for address, text in found if re.search(pattern, address)]


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", "", html)).split())
