"""Small input that would grow past any memory, sent to a server that has 1 GB. Each gets a clear refusal."""

import gzip
import io
import json
import zipfile

import grpc
import pytest
from aiohttp import web

from jurybox.errors import InputError
from jurybox.suite.yaml_text import suite_from_yaml
from jurybox_proto.service_pb2 import SubmitRunRequest
from tests.fuzz.capped import capped_tenant
from tests.fuzz.samples import workbook
from tests.fuzz.spoiling import members_of, zipped
from tests.support.documents import paragraph, word
from tests.support.servers import TOKEN
from tests.support.team import cases
from tests.tenancy.tenant import BY_NAME, DOCUMENT

M = 10**6
AS_OPERATOR = {"authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def tenant(tmp_path_factory):
    with capped_tenant(tmp_path_factory.mktemp("excess")) as tenant:
        yield tenant


@pytest.fixture(scope="module")
def editor(tenant):
    return tenant.client("editor")


def sheet_with(row):
    sheet = b"<worksheet><sheetData>%b</sheetData></worksheet>" % row
    return zipped(members_of(workbook()) | {"xl/worksheets/sheet1.xml": sheet})


def understated(compression):
    """A zip whose member says that it is far smaller than it is."""
    with zipfile.ZipFile(content := io.BytesIO(), "w", compression, compresslevel=1) as archive:
        archive.writestr("suite.yaml", b" " * 3 * M)
        archive.getinfo("suite.yaml").file_size = 10
    return content.getvalue()


def http_target(url="https://bot.example.com", **keys):
    return {"targets": {"current": {"http": {"url": url, "body": {"q": "{{input}}"}, **keys}}}}


def suite_with(keys):
    return json.dumps({"name": "a", **keys})


def with_patterns(*patterns):
    schema = {"allOf": [{"pattern": pattern} for pattern in patterns]}
    return suite_with({"checks": [{"kind": "json_schema", "schema": schema}]})


ROWS = {
    "far.xlsx": (lambda: sheet_with(b'<c r="A1"><v>1</v></c><c r="CU1000000"><v>1</v></c>'), "1,000 MB"),
    "values.jsonl": (lambda: '{"input": "a", "x": [' + "{}," * 10 * M, "2,000,000 commas"),
    "deep.jsonl": (lambda: '{"input": ' + "[" * M, "64 levels"),
    "keys.jsonl": (lambda: json.dumps(dict.fromkeys(range(20_000))), "16,384 columns"),
    "cells.csv": (lambda: "input\n" + "a\n" * 60 + ('"\n",' + "ab," * 1000) * 2100, "2,000,000 separators"),
    "packed.jsonl": (lambda: gzip.compress(b" " * 20 * M, mtime=0), "packed.jsonl"),
}
ALIASES = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}], " for n in range(12))
SUITES = {
    "aliases.yaml": (lambda: "models: {a: {parameters: {a0: &a0 x, " + ALIASES + "}}}", "200,000 values"),
    "text.yaml": (
        lambda: f"name: &a {'a' * 30_000}\ncolumns: {{}}\napplication: {{locales: [{'*a,' * 700}]}}",
        "20,000,000 characters",
    ),
    "deep.yaml": (lambda: "name:\n" + "- " * 5000, "levels deep"),
    "itself.yaml": (lambda: "&a {<<: *a}", "levels deep"),
    "spaces.yaml": (lambda: suite_with(http_target(body="{{" + " " * 50_000)), "never sends the question"),
    "joining.yaml": (lambda: suite_with(http_target(answer="join(a, b)")), "must join with a fixed text"),
    "doubling.yaml": (lambda: suite_with(http_target(answer="|".join(["[@,@]"] * 40))), "more than 50 times"),
    "brackets.yaml": (lambda: suite_with(http_target(done="(" * 5000)), "longer than 500"),
    "groups.yaml": (lambda: with_patterns("(" * 5000 + ")" * 5000), "too large"),
    "patterns.yaml": (
        lambda: with_patterns(*(rf"\w{{100}}{n}" for n in range(1000))),
        "more than 200 patterns",
    ),
    "understated.zip": (lambda: understated(zipfile.ZIP_DEFLATED), "damaged or locked"),
    "bzip2.zip": (lambda: understated(zipfile.ZIP_BZIP2), "not packed with Deflate"),
}


@pytest.mark.parametrize("name", [*ROWS, *SUITES])
def test_an_uploaded_file_is_refused_with_the_limit_that_it_passes(editor, name):
    make, cause = (ROWS | SUITES)[name]
    path, field = ("/runs/import", "files") if name in ROWS else ("/suites/upload", "file")
    page = editor.post(path, files={field: (name, make())})
    assert (page.status_code, cause in page.text) == (400, True)


def test_a_document_that_needs_too_much_memory_is_refused_and_the_next_is_read(tenant):
    link = '<w:hyperlink r:id="link0"><w:r><w:t>More</w:t></w:r></w:hyperlink>'
    content = word(paragraph(link * 2000), links=["https://example.com/" + "a" * M])
    with pytest.raises(InputError, match=r"links\.docx: .* more than 1,000 MB"):
        tenant.call(
            "MeasureCoverage", suite=tenant.settings(), documents=[{"name": "links.docx", "content": content}]
        )
    assert tenant.call("MeasureCoverage", suite=tenant.settings(), documents=[DOCUMENT]).ListFields()


def over_grpc(tenant, message):
    with grpc.insecure_channel(tenant.site.address) as channel:
        send = channel.stream_unary(BY_NAME["SubmitRun"].grpc_path)
        with pytest.raises(grpc.RpcError) as refusal:
            send(iter([message]), metadata=list(AS_OPERATOR.items()))
    return refusal.value.details()


def test_a_message_of_millions_of_empty_cases_is_refused(tenant):
    assert "1,000,000 values" in over_grpc(tenant, SubmitRunRequest(cases=[{}]).SerializeToString() * 10 * M)
    body = b'{"cases": [' + b"{}," * 10 * M + b"{}]}"
    reply = tenant.site.stranger().post("/v1/SubmitRun", content=body, headers=AS_OPERATOR)
    assert reply.json()["error"]["reason"] == "TOO_LARGE"


def test_a_message_that_is_too_large_or_too_deep_is_refused(tenant):
    assert "larger than max" in over_grpc(tenant, bytes(2**27 + 1))
    request = SubmitRunRequest()
    struct = request.spec.suite.checks.add().schema
    for _ in range(40):
        struct = struct.get_or_create_struct("not")
    assert "nested too deeply" in over_grpc(tenant, request.SerializeToString())


# 2 GB in 2 MB. A gzip stream may have several members.
BOMB = gzip.compress(b" " * 10 * M) * 200
STREAM = "text/event-stream"
REPLIES = {
    "bomb": (BOMB, {"Content-Encoding": "gzip"}, "reply is over 8,000,000 bytes"),
    "event": (BOMB, {"Content-Encoding": "gzip", "Content-Type": STREAM}, "event is over 8,000,000 bytes"),
    "lines": (b"\n" * M, {"Content-Type": STREAM}, "over 500,000 lines"),
    "endless": ((b":" + b" " * M + b"\n\n") * 33, {"Content-Type": STREAM}, "over 32,000,000 bytes"),
    "deep": (b"[" * M, {}, "is not JSON"),
    "codec": (b"\xff", {"Content-Type": "text/html; charset=idna"}, "is not JSON"),
}


@pytest.mark.parametrize("name", REPLIES)
def test_an_applications_reply_past_a_limit_is_a_failure(tenant, name):
    body, headers, cause = REPLIES[name]
    stand_in = tenant.site.team.stand_in
    stand_in.routes["/bot"] = lambda _: web.Response(body=body, headers=headers)
    suite = suite_from_yaml(suite_with(http_target(f"{stand_in.url}/bot", answer="a")).encode(), "a.yaml")
    probed = tenant.call("ProbeTarget", spec={"suite": suite, "target": "current"}, record=cases(1)[0])
    assert cause in str(probed)


def test_a_run_whose_every_reply_is_a_bomb_ends_with_the_cause(tenant):
    headers = {"Content-Encoding": "gzip"}
    tenant.site.team.stand_in.models["bomb"] = lambda _: web.Response(body=BOMB, headers=headers)
    suite = tenant.settings()
    suite["models"]["bot"]["model"] = "bomb"
    run = tenant.ended(tenant.submit(16, suite))
    assert "over 8,000,000 bytes" in str(tenant.call("StreamItems", run_id=run.id))
