"""The same handlers, as JSON over HTTP."""

import io
import json
import re
import zipfile

import pytest

from jurybox.methods import METHODS
from jurybox_gateway.json_api.bodies import MAX_MESSAGE_BYTES
from tests.api.calling import lines_of, wrong_fields

RAW = {"Accept": "application/octet-stream"}


def test_a_run_is_uploaded_watched_and_read_as_lines(team, http):
    rows = [{"input": f"Question {n}{' BAD' * (n == 1)}?", "locale": "en"} for n in range(3)]
    labels = [json.loads(line) for line in (team.folder / "labelled.jsonl").read_text().splitlines()]
    parts = {"spec": {"suite": team.suite}}, {"cases": rows}, {"calibration": labels, "last": True}
    run = http.upload("SubmitRun", *parts).json()["run"]["id"]
    assert lines_of(http.call("WatchRun", run_id=run))[-1]["run"]["state"] == "RUN_STATE_FINISHED"
    items = [item for line in lines_of(http.call("StreamItems", run_id=run)) for item in line["items"]]
    assert [item["label"] for item in items] == ["pass", "fail", "pass"]

    def file(name):
        return http.post("/v1/ExportReport", json={"run_id": run, "file": name}, headers=RAW)

    assert http.call("GetReport", run_id=run).json()["report"] == file("report.json").json()
    assert len(file("items.jsonl").text.splitlines()) == 3
    assert file("report.html").text.lower().startswith("<!doctype html>")
    assert zipfile.is_zipfile(io.BytesIO(file("results.xlsx").content))
    assert wrong_fields(file("../junit.xml")) == ["file"]


@pytest.mark.parametrize(
    ("name", "request_", "status", "reason", "fields"),
    [
        ("GetRun", {"run_id": "nothing"}, 404, "NOT_FOUND", []),
        ("StreamItems", {"run_id": "nothing"}, 404, "NOT_FOUND", []),
        ("Nothing", {}, 404, "UNKNOWN_CALL", []),
        ("ListRuns", {"page_size": -1}, 400, "INVALID_FIELD", ["page_size"]),
        ("ListRuns", {"page_token": "r123"}, 400, "INVALID_PAGE_TOKEN", ["page_token"]),
        ("Score", {"record": {"inptu": "?"}}, 400, "INVALID_FIELD", ["record.inptu"]),
        (
            "ImportGolden",
            {"suite": "a", "version": 7, "last": True, "entries": [{"record": {"input": "?"}}]},
            409,
            "CONFLICT",
            [],
        ),
    ],
)
def test_an_error_has_a_fitting_status_and_a_reason(http, name, request_, status, reason, fields):
    reply = http.call(name, **request_)
    assert (reply.status_code, reply.json()["error"]["reason"], wrong_fields(reply)) == (
        status,
        reason,
        fields,
    )


def test_a_broken_line_is_named_and_nothing_is_stored(team, http):
    suite = team.suite["name"]
    reply = http.upload(
        "ImportGolden", {"suite": suite, "entries": [{"record": {"input": "?"}}]}, {"lats": True}
    )
    assert reply.json()["error"]["message"].startswith("Line 2: lats")
    assert http.call("ListGolden", query={"suite": suite}).json()["total"] == 0


@pytest.mark.parametrize("content_type", ["application/json", "application/jsonl"])
def test_a_message_over_the_limit_is_refused(http, content_type):
    chunks = (b" " * 2**20 for _ in range(MAX_MESSAGE_BYTES // 2**20 + 1))
    reply = http.post("/v1/ImportGolden", content=chunks, headers={"Content-Type": content_type})
    assert (reply.status_code, reply.json()["error"]["reason"]) == (413, "TOO_LARGE")


def test_it_takes_only_a_bearer_token_and_only_at_its_own_address(server, http):
    assert http.post("/v1/ListRuns", headers={"Host": "elsewhere.example"}).status_code == 400
    del http.headers["Authorization"]
    link = re.search(r"once: (\S+)", server.log)[1]
    form = dict(re.findall(r'name="([\w-]+)" value="([^"]*)"', http.get(link).text))
    http.post(link, data=form | {"name": "Ana"})
    assert http.get("/runs").status_code == 200
    refusal = http.call("ListRuns")
    assert (refusal.status_code, refusal.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_the_openapi_document_has_every_call_and_describes_every_field(http):
    reply = http.get("/api/openapi.json")
    schemas = reply.json()["components"]["schemas"]
    assert sorted(reply.json()["paths"]) == sorted(f"/v1/{method.name}" for method in METHODS.values())
    assert set(re.findall(r"#/components/schemas/(\w+)", reply.text)) == set(schemas)
    assert schemas["GetRunRequest"]["properties"]["run_id"]["description"].startswith("The run. Empty for")


def test_every_link_of_the_page_leads_somewhere_on_this_host(http):
    page = http.get("/api")
    links, ids = re.findall(r'(?:href|src)="([^"]*)"', page.text), re.findall(r' id="([^"]*)"', page.text)
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in links if link.startswith("#")} <= set(ids)
    others = {link for link in links if not link.startswith("#")} - {"/"}
    assert {(link[0], http.get(link).status_code) for link in others} == {("/", 200)}
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
