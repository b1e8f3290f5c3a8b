"""A project on a real server, and the things that it can hold."""

import secrets
from functools import cached_property

from jurybox.methods import METHODS
from jurybox.sync_client import SyncClient
from jurybox_proto.run_pb2 import RUN_STATE_FAILED
from tests.support.servers import TOKEN
from tests.support.stand_in import error, truth_of
from tests.support.team import cases, labelled

BY_NAME = {method.name: method for method in METHODS.values()}
# In the name of all that a tenant makes, so that a leak shows.
MARK = "confidential"
OPERATORS_KEY = "key-of-the-operator"
DOCUMENT = {"name": "leave.md", "content": b"# Leave\n\nStaff have 25 days of leave each year.\n"}


def call(site, token, project, name, /, **fields):
    """Any call over gRPC. An upload goes in one part, and a stream comes as a list."""
    method = BY_NAME[name]
    request = method.request(**fields, **{"last": True} if method.uploads else {})
    with SyncClient(site.address, token, project, retry_seconds=0) as client:
        answer = getattr(client, method.python_name)([request] if method.uploads else request)
        return list(answer) if method.streams else answer


def unique():
    return f"{MARK}-{secrets.token_hex(4)}"


class Tenant:
    def __init__(self, site, budget=None, name=None):
        self.site, self.name = site, name or f"p{secrets.token_hex(4)}"
        site.call("CreateProject", project=self.name, budget=budget)

    def call(self, name, /, **fields):
        return call(self.site, TOKEN, self.name, name, **fields)

    def caller(self, role):
        """Calls as a new token of that role."""
        token = self.site.token(role, self.name)
        return lambda name, /, **fields: call(self.site, token, "", name, **fields)

    def client(self, role="admin", name=None):
        return self.site.client(role, name, self.name)

    def settings(self, **more):
        return {
            "name": unique(),
            "application": {"purpose": "Answers staff.", "users": "Staff", "locales": ["en"]},
            "models": {name: self.site.team.model(name) for name in ("bot", "bot2", "a", "writer")},
            "targets": {"current": {"model": "bot"}, "next": {"model": "bot2"}},
            "release": {"baseline": "current", "candidate": "next"},
            "generator": {"model": "writer"},
            "checks": [{"kind": "forbidden_text", "patterns": ["TODO"]}],
            "rubrics": [{"name": "quality", "criteria": "The response is good.", "judges": ["a"]}],
            "sample_size": 10,
        } | more

    def new_suite(self, **more):
        kept = self.call("SaveSuite", suite=self.settings(**more)).kept
        self.call("PutSuiteFiles", id=kept.id, role="FILE_ROLE_DOCUMENT", documents=[DOCUMENT])
        self.call("PutSuiteFiles", id=kept.id, role="FILE_ROLE_CALIBRATION", records=labelled(12, 2))
        entries = [{"record": case, "approval": "APPROVAL_APPROVED"} for case in cases(30, 2)]
        self.call("ImportGolden", suite=kept.suite.name, entries=entries)
        return self.call("GetSuite", id=kept.id).kept

    def submit(self, count=12, suite=None, labels=12, **spec):
        spec = {"suite": suite or self.settings(), "target": "current"} | spec
        return self.call(
            "SubmitRun", spec=spec, cases=cases(count, 2), calibration=labelled(labels, 2)
        ).run.id

    def ended(self, run_id):
        run = self.call("WatchRun", run_id=run_id)[-1].run
        # Later calls would say only that it has no report.
        assert run.state != RUN_STATE_FAILED, f"{run.state_reason}\n{self.site.log[-3000:]}"
        return run

    def new_run(self, kept=None, **request):
        start = {"id": (kept or self.suite).id, "fresh": True} | (request or {"target": "current"})
        return self.ended(self.call("StartSuite", **start).run.id).id

    def new_release(self):
        return self.ended(self.call("StartRelease", suite_id=self.suite.id, fresh=True).run_id).id

    def take(self, run_id, reviewer):
        desk = {"run_id": run_id, "kind": "QUEUE_KIND_SAMPLE", "reviewer": reviewer}
        return desk, self.call("TakeItem", desk=desk).assignment

    def label(self, run_id, reviewer):
        """Labels the next item of the sample, and returns its name."""
        desk, item = self.take(run_id, reviewer)
        self.call("GiveLabel", desk=desk, name=item.name, label=truth_of(item.record.response))
        return item.name

    def new_labelled_run(self):
        run = self.new_run(self.new_suite())
        for _ in range(10):
            self.label(run, "Lena")
        return self.ended(run).id

    def new_person(self):
        return self.call("InvitePerson", name=unique(), role="ROLE_VIEWER").link

    def events(self):
        return self.call("ListAuditEvents", page_size=1000).events

    @cached_property
    def suite(self):
        return self.new_suite()

    @cached_property
    def run(self):
        return self.new_run()

    @cached_property
    def release(self):
        return self.new_release()

    @cached_property
    def writing(self):
        return self.new_run(order={"cases": {"count": 2}})

    def new_paused_run(self):
        """Its target refuses the key."""
        self.site.team.stand_in.models["locked"] = lambda _: error(401)
        settings = self.settings()
        settings["models"]["bot"]["model"] = "locked"
        return self.ended(self.submit(suite=settings)).id
