"""For each call: who may make it, and a request that works in the tenant's own project."""

from typing import NamedTuple

from tests.support.team import cases
from tests.tenancy.tenant import DOCUMENT, Tenant, unique

REVIEWER = "reviewer (token)"


class Walk(NamedTuple):
    role: str
    request: object
    # Whether the request names an id, which another project must not find. Otherwise, the answer must
    # only hold nothing of this project's.
    names_an_id: bool = True


def run(t):
    return {"run_id": t.run}


def nothing(t):
    return {}


def kept(t):
    return {"id": t.suite.id}


def item(t):
    return {"run_id": t.run, "position": 0, "rubric": "quality"}


def labelled_item(t):
    return t.label(t.new_run(t.new_suite()), "Lena")


def held(t):
    desk, assignment = t.take(t.new_run(t.new_suite()), REVIEWER)
    return {"desk": desk, "name": assignment.name}


def last_label(t):
    name = t.label(t.new_run(t.new_suite()), REVIEWER)
    return {"desk": {"run_id": name.run_id, "kind": "QUEUE_KIND_SAMPLE", "reviewer": REVIEWER}, "name": name}


def sheet(t):
    record = t.call("GetCase", run_id=t.run).items[0].item.record
    row = {"id": record.id, "input": record.input, "response": record.response, "rubric": "quality"}
    return {"run_id": t.run, "records": [row | {"human": {"Lena": "pass"}}]}


def own_suite(t):
    fresh = t.new_suite()
    return {"id": fresh.id, "etag": fresh.etag}


def changed_suite(t):
    fresh = t.new_suite()
    return {"id": fresh.id, "etag": fresh.etag, "suite": t.settings(name=fresh.suite.name, sample_size=11)}


def unkept_suite(t):
    return {"name": t.ended(t.submit()).suite}


def session(t):
    return {"session": t.call("SignIn", secret=t.new_person().secret).session}


def person(t):
    return {"person_id": t.new_person().person.id}


def query(t):
    return {"suite": t.suite.suite.name, "kind": "ENTRY_KIND_CASE"}


def decision(t):
    version = t.call("ListGolden", query=query(t)).version
    return {"query": query(t) | {"name": "1"}, "version": version, "approval": "APPROVAL_APPROVED"}


CALLS = {
    "GetRun": Walk("member", run),
    "ListPresets": Walk("member", nothing, False),
    "ListQueues": Walk("member", lambda t: run(t) | {"reviewer": REVIEWER}),
    "TakeItem": Walk("reviewer", lambda t: {"desk": run(t) | {"reviewer": REVIEWER}}),
    "GetAssistance": Walk("reviewer", lambda t: {"name": held(t)["name"], "reviewer": REVIEWER}),
    "GiveLabel": Walk("reviewer", lambda t: held(t) | {"label": "pass"}),
    "SkipItem": Walk("reviewer", held),
    "UndoLabel": Walk("reviewer", last_label),
    "ListRuns": Walk("viewer", nothing, False),
    "ListRunSummaries": Walk("viewer", nothing, False),
    "ListSuites": Walk("viewer", nothing, False),
    "GetTrends": Walk("viewer", lambda t: {"suite": t.suite.suite.name}, False),
    "StreamLabels": Walk("viewer", lambda t: {"suite": t.suite.suite}, False),
    "GetSuite": Walk("viewer", kept),
    "WatchRun": Walk("viewer", run),
    "GetReport": Walk("viewer", run),
    "GetThemes": Walk("viewer", run),
    "StreamItems": Walk("viewer", run),
    "ListRevisions": Walk("viewer", run),
    "ListItems": Walk("viewer", run),
    "GetCase": Walk("viewer", run),
    "GetLabelling": Walk("viewer", run),
    "ExportReport": Walk("viewer", lambda t: run(t) | {"file": "report.json"}),
    "ListLabelHistory": Walk("viewer", lambda t: {"name": item(t)}),
    "StreamRecord": Walk("viewer", lambda t: {"run_id": t.release}),
    "StreamGeneration": Walk("viewer", lambda t: {"run_id": t.writing}),
    "SubmitRun": Walk(
        "editor",
        lambda t: {"spec": {"suite": t.suite.suite, "calibrate_only": True, "revises": t.new_run()}},
    ),
    "ReviseRun": Walk("editor", lambda t: {"run_id": t.new_run()}),
    "CancelRun": Walk("editor", run),
    "ResumeRun": Walk("editor", lambda t: {"run_id": t.new_paused_run()}),
    "StartRelease": Walk("editor", lambda t: {"suite_id": t.suite.id}),
    "StartSuite": Walk("editor", lambda t: kept(t) | {"target": "current"}),
    "Score": Walk("editor", lambda t: run(t) | {"record": {"input": "Why?", "response": "So."}}),
    "ImportLabels": Walk("editor", sheet),
    "DrawMore": Walk("editor", lambda t: {"run_id": t.new_labelled_run()}),
    "KeepRegression": Walk("editor", lambda t: {"name": labelled_item(t), "judge": "a"}),
    "KeepGolden": Walk("editor", lambda t: {"name": item(t)}),
    "KeepLabels": Walk("editor", lambda t: {"suite": t.suite.suite, "rubric": "quality"}, False),
    "ProbeTarget": Walk(
        "editor",
        lambda t: {"spec": {"suite": t.settings(), "target": "current"}, "record": cases(1)[0]},
        False,
    ),
    "PlanCases": Walk("editor", lambda t: {"suite": t.suite.suite, "count": 2}, False),
    "MeasureCoverage": Walk("editor", lambda t: {"suite": t.suite.suite, "documents": [DOCUMENT]}, False),
    "ImportGolden": Walk(
        "editor", lambda t: {"suite": unique(), "entries": [{"record": cases(1)[0]}]}, False
    ),
    "ApproveGolden": Walk("editor", lambda t: query(t) | {"names": ["1"], "approval": "APPROVAL_APPROVED"}),
    "DecideGolden": Walk("editor", decision),
    "StreamGolden": Walk("editor", query, False),
    "ListGolden": Walk("editor", lambda t: {"query": query(t)}, False),
    "SaveSuite": Walk("editor", changed_suite),
    "DeleteSuite": Walk("editor", own_suite),
    "AdoptSuite": Walk("editor", unkept_suite),
    "PutSuiteFiles": Walk(
        "editor", lambda t: kept(t) | {"role": "FILE_ROLE_DOCUMENT", "documents": [DOCUMENT]}
    ),
    "DeleteSuiteFile": Walk(
        "editor", lambda t: {"id": t.new_suite().id, "role": "FILE_ROLE_DOCUMENT", "name": DOCUMENT["name"]}
    ),
    "ExportSuite": Walk("editor", kept),
    "EstimateSuite": Walk("editor", lambda t: kept(t) | {"target": "current"}),
    "MeasureSuiteCoverage": Walk("editor", kept),
    "ListCredentials": Walk("editor", nothing, False),
    "GetProject": Walk("admin", nothing, False),
    "ListPeople": Walk("admin", nothing, False),
    "ListTokens": Walk("admin", nothing, False),
    "ListAuditEvents": Walk("admin", nothing, False),
    "InvitePerson": Walk("admin", lambda t: {"name": unique(), "role": "ROLE_VIEWER"}, False),
    "CreateLink": Walk("admin", lambda t: {"name": t.new_person().person.name}, False),
    "CreateToken": Walk("admin", lambda t: {"name": "build", "role": "ROLE_VIEWER"}, False),
    "RenewLink": Walk("admin", person),
    "ChangeRole": Walk("admin", lambda t: person(t) | {"role": "ROLE_EDITOR"}),
    "RemovePerson": Walk("admin", person),
    "RevokeToken": Walk(
        "admin", lambda t: {"token_id": t.call("CreateToken", name=unique(), role="ROLE_VIEWER").token.id}
    ),
    "DeleteRuns": Walk("admin", lambda t: {"run_id": t.new_run()}),
    "GetLink": Walk("operator", lambda t: {"secret": t.new_person().secret}),
    "SignIn": Walk("operator", lambda t: {"secret": t.new_person().secret}),
    "GetSession": Walk("operator", session),
    "SignOut": Walk("operator", session),
    "ListProjects": Walk("operator", nothing),
    "CreateOperatorLink": Walk("operator", nothing),
    "CreateProject": Walk("operator", lambda t: {"project": unique()}),
    "SetBudget": Walk("operator", lambda t: {"project": t.name}),
    "DeleteProject": Walk("operator", lambda t: {"project": Tenant(t.site).name}),
}
