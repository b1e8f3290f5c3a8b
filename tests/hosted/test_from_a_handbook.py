"""The example, from its handbook alone to a claim-level report."""

import json
import re
from collections import Counter

import yaml

from tests.support.claim_judges import claims_in, passages_in
from tests.support.stand_in import vote
from tests.support.team import fill_sheet
from tests.support.writer import QUESTIONS, asked_for, cases_reply, writer


def is_backed(claim, text):
    words = re.findall(r"\w+", re.sub(r"\[.*?\]", "", claim))
    return sum(word in text for word in words) >= 0.9 * len(words)


def relevance(question):
    """The bot knows no Greek."""
    return "fail" if question.startswith(QUESTIONS["Greek"][:8]) else "pass"


def model(call):
    """Writes a question about each passage's heading, and judges by looking words up."""

    def about_the_passage(call, slot):
        heading = re.search(r"<passage-\w+>\n.* > (.*)", slot)
        language = re.search(r"`expected` in (\w+)", call.last_message)[1]
        return QUESTIONS[language].format(
            f"{heading[1] if heading else 'Parking'} {len(call.last_message) + call.last_message.index(slot)}"
        )

    match asked_for(call):
        case "cases":
            return cases_reply(call, about_the_passage)
        case "personas":
            return writer(call)
        case "claims":
            context = " ".join(passages_in(call))
            rulings = [
                {
                    "id": int(number),
                    "evidence": claim[:30],
                    "verdict": "supported" if is_backed(claim, context) else "unsupported",
                }
                for number, claim in claims_in(call)
            ]
            return json.dumps({"claims": rulings})
    return vote(relevance(call.section("input")))


def reviewer(row):
    if row["rubric"] == "task_relevance":
        return relevance(row["input"])
    return (
        "pass" if all(is_backed(claim, row["context"]) for claim in row["response"].split(". ")) else "fail"
    )


def journey(team, suite):
    cases = team.reporting("generate", suite, "--count", 60).cases
    assert Counter(case["locale"] for case in cases) == {"en": 20, "de": 20, "el": 20}
    assert "Approved 60 cases" in team.jurybox("cases", "approve", suite, "--all").output
    assert "Passages touched" in team.jurybox("cases", "coverage", suite).output
    sheet = team.reporting("run", suite).out / "to-label.csv"
    fill_sheet(sheet, reviewer)
    assert team.jurybox("labels", "import", sheet).status == 0
    result = team.reporting("run", suite)
    assert result.status == 0, result.output
    return result


def test_the_handbook_alone_leads_to_the_same_claim_level_report_embedded_and_over_nats(
    team, stand_in, hosted
):
    team.jurybox("init", team.folder / "example")
    path = team.folder / "example/suite-generate.yaml"
    suite = yaml.safe_load(path.read_text())
    suite["models"]["llm"] = team.model("llm")
    path.write_text(yaml.safe_dump(suite))
    stand_in.models["llm"] = model
    embedded = journey(team, path)
    accuracy = [rubric for rubric in embedded.report["rubrics"] if rubric["mode"] == "claims"]
    assert [(rubric["locale"], rubric["withheld"]) for rubric in accuracy] == [
        ("en", False),
        ("de", False),
        ("el", False),
    ]
    assert {
        claim["rulings"]["llm"]["verdict"] for item in embedded.items for claim in item.get("claims", [])
    } == {"supported", "unsupported"}
    assert "<mark" in (embedded.out / "report.html").read_text()

    hosted.serve("generator", "generator", "gateway collector annotation judge-runner aggregator")
    team.environment |= hosted.client_settings
    assert journey(team, path).findings() == embedded.findings()
