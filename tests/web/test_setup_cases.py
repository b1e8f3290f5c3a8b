"""Reviewing cases in bulk, and the estimates of what writing and running cost."""

import json
import random
import re

import pytest

from jurybox.golden_files import APPROVALS, read_cases
from tests.support.pairs import PROBE_CALLS
from tests.support.stand_in import completion, echo_bot, fair_judge
from tests.support.team import RUBRIC, cases, labelled
from tests.support.writer import writer, writing_cases
from tests.web.kept_suites import Kept, text_of
from tests.web.setting_up import HANDBOOK

PRICE = {"input": 2, "output": 8}
PURPOSE = {"purpose": "Answers staff questions about leave and pay"}


@pytest.fixture
def site(shared_site):
    return shared_site


def test_a_query_finds_what_a_scan_would_after_any_series_of_changes(site):
    suite, chance, truth = Kept(site), random.Random(4), {}
    for _ in range(6):
        rows = [
            {
                "id": str(number),
                "input": chance.choice(["Holiday?", "Pay day?"]),
                "locale": chance.choice(["en", "de"]),
                "state": chance.choice(list(APPROVALS.values())),
            }
            for number in chance.sample(range(40), 15)
        ]
        suite.add("cases", rows)
        truth |= {row["id"]: row for row in rows}
        (approval, state), locale = chance.choice(list(APPROVALS.items())), chance.choice(["en", "de"])
        condition = {"name": "locale", "values": [locale]}
        found = suite.listing(approval=approval, search="HOLI", filter={"conditions": [condition]})
        wanted = {"input": "Holiday?", "locale": locale, "state": state}
        assert [entry.record.id for entry in found.entries] == [
            name for name, row in truth.items() if wanted.items() <= row.items()
        ]


def test_deciding_on_all_takes_only_what_the_filter_showed(site):
    suite = Kept(site)
    suite.add("cases", cases(10, state="pending"))
    seen = suite.listing().version
    suite.post("/cases/decide?state=pending&search=nothing", all="approved", version=seen)
    suite.post("/cases/decide?state=pending&search=bad", all="rejected", version=seen)
    assert suite.post("/cases/decide?state=pending", all="approved", version=seen).status_code == 409
    assert dict(suite.listing().states) == {"pending": 8, "approved": 0, "rejected": 2}


def test_a_rejected_personas_cases_are_shown_as_rejected(site):
    suite = Kept(site)
    suite.add("personas", [{"name": "Anna"}])
    suite.add("cases", [{"input": "Hers", "persona": "Anna"}, {"input": "Nobody's"}])
    suite.post("/personas/decide", ticked="rejected", names="Anna")
    assert suite.kept.approved_cases == 1
    assert "Hers" in suite.get("/cases", state="rejected").text


def test_an_edit_changes_only_what_its_form_shows_and_never_overwrites_another(site, tmp_path):
    suite = Kept(site)
    suite.add("cases", [{"id": "a/1", "input": "Old", "context": ["Passage"], "state": "pending"}])
    seen = re.search(r'name="seen" value="(\w+)"', suite.get("/cases/edit", name="a/1").text)[1]
    suite.post("/cases/edit?name=a/1", seen=seen, input="=SUM(<script>")
    assert suite.post("/cases/edit?name=a/1", seen=seen, input="Later").status_code == 409
    assert "=SUM(<script>" not in suite.get("/cases").text
    for kind in "xlsx", "csv", "jsonl":
        (path := tmp_path / f"cases.{kind}").write_bytes(suite.get("/cases/export", kind=kind).content)
        (entry,) = read_cases(path, {})
        assert (entry.record.input, entry.record.context[0].text) == ("=SUM(<script>", "Passage")
        assert APPROVALS[entry.approval] == "pending"


def test_the_coverage_of_many_cases_comes_after_its_page(site):
    suite = Kept(site)
    suite.add("cases", cases(1001))
    later = re.search(r'data-refresh="([^"]+)"', suite.get("/coverage").text)[1]
    assert "en 1,001 of 1,001" in text_of(suite.client.get(later))


def test_a_shortfall_is_explained(site):
    site.team.stand_in.models["repeater"] = writing_cases(lambda *_: "Could you tell me about my holiday?")
    models = {"w": site.team.model("repeater")}
    suite = Kept(site, models=models, targets={}, rubrics=[], application=PURPOSE)
    said = text_of(suite.get(f"/write/{suite.see_through(order={'cases': {'count': 3}})}"))
    assert "1 new case" in said
    assert "2 of 3 could not be written" in said


def counting(reply):
    """A model that reports a token for every four bytes that it is really sent."""

    def answer(call):
        text = reply(call)
        return completion(text, usage=(round(len(call.prompt.encode()) / 4), round(len(text.encode()) / 4)))

    return answer


@pytest.mark.parametrize("mode", ["response", "claims"])
def test_the_estimate_of_a_run_matches_what_the_run_reports(site, mode):
    judge = fair_judge if mode == "response" else claims_judge
    site.team.stand_in.models |= {"asked": counting(echo_bot), mode: counting(judge)}
    models = {"bot": site.team.model("asked", price=PRICE), "j": site.team.model(mode, price=PRICE)}
    suite = Kept(site, models=models, rubrics=[RUBRIC | {"judges": ["j"], "mode": mode}], sample_size=10)
    suite.add_documents(HANDBOOK)
    suite.add("cases", cases(30, reference="Staff get 28 days of holiday a year."))
    suite.add("labels", labelled())
    before = site.call("EstimateSuite", id=suite.kept.id).lines
    spent = site.call("GetReport", run_id=suite.see_through()).report.cost.spends
    after = site.call("EstimateSuite", id=suite.kept.id).lines
    assert [(line.name, line.due, line.calls) for line in before] == [
        ("current", 1, 30),
        ("j", 1, 20 + PROBE_CALLS),
        ("j", 2, 10),
        ("j", 3, 20),
    ]
    for spend in spent:
        own = [line for line in after if line.name == spend.name]
        assert sum(line.calls for line in own) == spend.calls
        assert sum(line.input_tokens for line in own) == pytest.approx(spend.input_tokens, rel=0.15)
    assert after[0].usd == pytest.approx(spent[0].usd, rel=0.2)


def claims_judge(call):
    claims = re.findall(r"\[(\d+)\] (.*)", call.section("claims"))
    verdicts = [
        {"id": int(number), "evidence": "", "verdict": "unsupported" if "BAD" in text else "supported"}
        for number, text in claims
    ]
    return json.dumps({"claims": verdicts})


def test_the_estimate_of_an_order_matches_what_the_generator_sends(site):
    stand_in = site.team.stand_in
    stand_in.models["author"] = writer
    application = PURPOSE | {"locales": ["en", "de"]}
    suite = Kept(
        site, models={"w": site.team.model("author")}, targets={}, rubrics=[], application=application
    )
    suite.add_documents(HANDBOOK)
    suite.add("personas", [{"name": "New starter", "background": "First week.", "style": "Unsure."}])
    (line,) = site.call("EstimateSuite", id=suite.kept.id, cases={"count": 20}).lines
    suite.see_through(order={"cases": {"count": 20}})
    sent = [len(call.prompt.encode()) / 4 for call in stand_in.calls_to("author")]
    assert line.calls == len(sent)
    assert line.input_tokens == pytest.approx(sum(sent), rel=0.15)


def test_an_unknown_price_is_never_counted_as_nothing(site):
    suite = Kept(site, assistant="c")
    suite.add("cases", cases(5))
    lines = site.call("EstimateSuite", id=suite.kept.id).lines
    assert {line.role for line in lines} == {"target", "judge", "assistant"}
    assert not any(line.HasField("usd") for line in lines)
    assert "In all 85 unknown" in text_of(suite.get("/run"))


def test_recorded_rows_are_their_own_cases_and_cost_no_call(site):
    suite = Kept(site, targets={})
    suite.add("responses", [case | {"response": "Fine."} for case in cases(7)], name="old")
    assert {(line.role, line.calls) for line in site.call("EstimateSuite", id=suite.kept.id).lines} == {
        ("judge", 7 + PROBE_CALLS)
    }
    assert site.call("GetRun", run_id=suite.see_through()).run.cases == 7
